// The whole C++ interface. <symshape/symshape.h> is the one for C.
//
//   Result<Model> model = Model::load(bytes);        // or open_model(path)
//   Result<Inference> inference = infer(*model);
//   inference->text_of(inference->type_of("mask"));  // float[batch, 1, height, width]
#pragma once

#include "symshape/attributes.hpp"
#include "symshape/builder.hpp"
#include "symshape/cost.hpp"
#include "symshape/evaluator.hpp"
#include "symshape/explain.hpp"
#include "symshape/file.hpp"
#include "symshape/fold.hpp"
#include "symshape/footprint.hpp"
#include "symshape/generate.hpp"
#include "symshape/inference.hpp"
#include "symshape/model.hpp"
#include "symshape/nearest.hpp"
#include "symshape/operators.hpp"
#include "symshape/parameters.hpp"
#include "symshape/patch.hpp"
#include "symshape/plan.hpp"
#include "symshape/rules.hpp"
#include "symshape/single_node.hpp"
#include "symshape/text_format.hpp"
#include "symshape/uses.hpp"
