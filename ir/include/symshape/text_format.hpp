// Reads models that are written as text: in the ONNX text syntax (.onnxtxt), or in protobuf's text format (.textproto,
// .pbtxt, .prototxt). A program that calls neither function links none of this.
#pragma once

#include <string_view>

#include "symshape/bytes.hpp"
#include "symshape/export.h"
#include "symshape/memory.hpp"
#include "symshape/status.hpp"

namespace symshape {

/// Whether a file with these contents is meant for read_text_model(), judged by how it begins.
/// False for a binary model and for other kinds of text. True for UTF-16, so that the reader can name that fault.
SYMSHAPE_API bool is_text_model(std::string_view contents);

/// Converts either format to a binary model. A mistake in the text gives Code::invalid_model, with its line and column.
SYMSHAPE_API Result<Bytes> read_text_model(std::string_view text, const Memory& memory = {});

}  // namespace symshape
