// Names from a model are untrusted bytes. These functions make text of them.
#pragma once

#include <string>
#include <string_view>

namespace symshape {

/// Writes control characters and invalid UTF-8 as `\x1b` or `\u202e`. Returns the columns that the text takes.
size_t append_printable(std::string& out, std::string_view bytes);

/// In quotes. An invalid byte becomes the four characters `\xff`, since JSON cannot hold it.
void append_json_string(std::string& out, std::string_view bytes);

}  // namespace symshape
