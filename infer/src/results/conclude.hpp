// From the engine's state after its last node to the results.
#pragma once

#include "engine/engine.hpp"

namespace symshape::detail {

/// Fills the engine's results. The engine is of no use afterwards.
void conclude(Engine& engine);

/// Withholds the annotations that would make a runtime refuse a subgraph that never runs.
void try_dead_graphs(Engine& engine);
/// Names the opaque symbols that the final types use, and lists them and the causes of what is unknown.
void report_unknowns(Engine& engine);
/// Reports the declarations that differ from the final types in some run, and returns whether there are any.
bool report_conflicts(Engine& engine);
/// Warns of the declared ranks that a written model keeps, though they differ from run to run.
void report_varying_ranks(Engine& engine);
/// Lists the requirements and assumptions. It comes last: requirements can only be solved while they are no facts.
void report_conditions(Engine& engine);
/// After conclude(): makes the metadata of a written model, from the listed assumptions and the caller's own options.
void store_assumptions(Engine& engine, const Options& given);

}  // namespace symshape::detail
