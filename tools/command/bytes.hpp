// What the reports on memory share.
#pragma once

#include <string>

#include "console.hpp"
#include "symshape/plan.hpp"

namespace symshape::command {

/// As in "1572864 bytes (1.5 MiB)".
std::string amount_of(int64_t bytes);
std::string_view at_most(bool is_bound);
/// Why a value's bytes have no bound.
std::string why_unsized(const Inference& inference, Value value);

std::string arena_text(const Plan& plan);
void write_arena(Json& json, const Plan& plan);
/// Empty unless a value that needs room has no bound.
std::string describe_unsized(const Model& model, const Inference& inference, const Plan& plan);
/// The same as a failure, which it prints.
std::optional<Failure> check_sizes(Console& console, const Model& model, const Inference& inference, const Plan& plan);

/// A table of values is cut short, unless `verbose`.
size_t rows_shown(size_t count, bool verbose);
/// Ends a table that was.
void add_rest(Table& table, size_t count, bool verbose);

}  // namespace symshape::command
