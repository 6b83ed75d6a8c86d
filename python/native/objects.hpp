// The objects that Python holds. Each keeps alive what the library's handles in it point into, and is made and
// destroyed under the GIL. None holds a Python object that could be part of a cycle.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "conversions.hpp"
#include "file_watch.hpp"
#include "symshape/symshape.hpp"

namespace symshape::python {

/// A loaded model.
struct Source {
  /// Runs `work`, which may read the model's bytes, and fails instead if their file has changed.
  auto read(auto work) {
    if (!watch) return work();
    throw_if_failed(watch->status());
    const FileWatch::Reading reading(*watch);
    try {
      auto result = work();
      throw_if_failed(watch->status());
      return result;
    } catch (const Status&) {
      // A change explains any other fault.
      throw_if_failed(watch->status());
      throw;
    }
  }

  nb::object bytes;
  std::optional<FileWatch> watch;
  std::optional<Model> model;
  Memory memory;
};

/// What formulas belong to: a result, or one call of a rule.
class Owner : public std::enable_shared_from_this<Owner> {
 public:
  explicit Owner(std::shared_ptr<Source> source) : source_(std::move(source)) {}
  Owner(const Owner&) = delete;
  Owner& operator=(const Owner&) = delete;
  virtual ~Owner() = default;

  /// The only way to what it holds. Even reading writes to the arena, so one thread at a time gets in.
  auto use(auto work) {
    check_usable();
    std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) without_gil([&] { lock.lock(); });
    return source_->read(work);
  }

  Source& source() const { return *source_; }

  /// An `int` for a constant, None if it is unknown, and otherwise a Term.
  nb::object dim(Expr formula);
  /// The reverse. It refuses a Term of another owner.
  Operand operand(nb::handle dim) const;

 private:
  virtual void check_usable() const {}

  std::shared_ptr<Source> source_;
  // A finaliser may run, and come back here, wherever a Python object is made.
  std::recursive_mutex mutex_;
};

/// A formula that is known, and no constant.
struct Term {
  std::shared_ptr<Owner> owner;
  Expr formula;
};

/// An inference, or a folding with the inference of its outline.
struct Outcome : Owner {
  using Owner::Owner;

  const Model& model() const { return folding ? folding->outline() : *source().model; }
  const Inference& inference() const { return folding ? folding->inference() : *plain; }

  std::optional<Inference> plain;
  std::optional<Folding> folding;
};

using OutcomeClass = nb::class_<Outcome>;

/// Adds a method that runs inside Owner::use().
template <typename Self, typename Returned, typename... Arguments>
void add_method(nb::class_<Self>& type, const char* name, Returned (*function)(Self&, Arguments...)) {
  type.def(name, [function](Self& self, Arguments... arguments) {
    return self.use([&] { return function(self, arguments...); });
  });
}

/// Its index(), or None if it is null.
nb::object index_of(const auto& handle) { return handle ? nb::object(nb::int_(handle.index())) : nb::none(); }

// Each adds its part to the module. python/symshape/_native.pyi has the layouts of the tuples that they return.
void bind_formulas(nb::module_& module);
void bind_inferring(nb::module_& module);
void bind_rule_calls(nb::module_& module);
void bind_reading(OutcomeClass& outcome);
void bind_analyses(OutcomeClass& outcome);
void bind_writing(OutcomeClass& outcome);

}  // namespace symshape::python
