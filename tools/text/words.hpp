// The words that JSON and Python have for the library's kinds. Programs rely on them.
#pragma once

#include "symshape/explain.hpp"
#include "symshape/fold.hpp"

namespace symshape {

const char* word_for(TypeKind kind);
const char* word_for(Reason reason);
const char* word_for(Assumption::Kind kind);
const char* word_for(Leftover::Kind kind);
const char* word_for(FoldNote::Kind kind);
const char* word_for(Derivation::Kind kind);

}  // namespace symshape
