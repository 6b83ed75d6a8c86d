// The normal form: a constant plus terms, each a coefficient times a product of atoms. All of it is interned.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "algebra/integer.hpp"
#include "symshape/detail/algebra.hpp"

namespace symshape::detail {
namespace symbolic {

struct Atom;
struct SignHulls;

/// A formula as the algebra holds it. Null is unknown, and every operation passes that on. Unlike Expr's operators,
/// Poly's apply no identity: they only multiply out and collect.
class Poly {
 public:
  Poly() = default;
  explicit Poly(const ExprNode* node) : node_(node) {}
  explicit Poly(Expr expr) : node_(expr.node()) {}

  explicit operator bool() const { return node_ != nullptr; }
  const ExprNode* operator->() const { return node_; }
  const ExprNode* node() const { return node_; }
  Expr expr() const { return Expr(node_); }
  bool is_constant() const;
  /// Known, and not a constant.
  bool varies() const;
  bool is(int64_t value) const;
  /// The atom, if this is nothing more.
  const Atom* as_atom() const;

  friend bool operator==(Poly, Poly) = default;

 private:
  const ExprNode* node_ = nullptr;
};

/// What is known of a part from its structure alone.
struct Summary {
  enum Trait : uint8_t {
    opaque = 1,        // holds an opaque symbol
    cases = 2,         // holds a Max0 or a Step
    even_floor = 4,    // holds a floor by an even constant
    not_periodic = 8,  // is more than sums and floors by constants
  };

  uint64_t hash = 0;  // the same on every platform
  uint64_t mask = 0;  // bit id % 64 of each symbol
  SymbolId lowest = UINT32_MAX;
  SymbolId newest = 0;
  uint32_t weight = 0;  // leaves, when written out
  uint16_t depth = 0;
  uint8_t traits = 0;

  bool has(Trait trait) const { return (traits & trait) != 0; }
  void include(const Summary& part);
};

/// A product of atoms in their order, with repeats.
struct Monomial {
  Summary summary;
  std::span<const Atom* const> atoms;
};

struct Term {
  Integer coefficient;
  const Monomial* monomial = nullptr;

  /// The atom, if it is the only factor.
  const Atom* linear_atom() const { return monomial->atoms.size() == 1 ? monomial->atoms[0] : nullptr; }
  friend bool operator==(const Term& a, const Term& b) {
    return a.monomial == b.monomial && a.coefficient == b.coefficient;
  }
};

/// The remainders that a symbol may leave.
struct Residues {
  std::span<const bool> allowed;     // by remainder; its size is the modulus
  std::span<const int64_t> members;  // those that are allowed, in rising order

  int64_t modulus() const { return static_cast<int64_t>(allowed.size()); }
  bool allows(int64_t value) const { return allowed[static_cast<size_t>(residue_of(value, modulus()))]; }
};

/// The values from `low` to `high` that leave these remainders, or all of them without residues.
struct Stretch {
  int64_t low = 0;
  int64_t high = 0;
  const Residues* residues = nullptr;
};

/// What has been assumed of one atom.
struct AtomFacts {
  Interval range;
  Poly replacement;
  // Only of a symbol. If there are stretches, in rising order, its value lies in one of them too.
  const Residues* residues = nullptr;
  std::span<const Stretch> stretches = {};
};

/// An atom's values at the sample points, as far as they have been asked for.
struct SampleValues {
  static constexpr int points = 13;
  uint32_t version = 0;
  uint32_t known = 0;  // a bit for each point
  int64_t at[points] = {};
};

enum class AtomKind : uint8_t {
  symbol,
  floor,  // arguments[0] // arguments[1]; the divisor is a positive constant, or a formula that is not 0
  max0,   // max(0, arguments...)
  step,   // 1 if arguments[0] >= 0, else 0
  // These occur only in what the printer makes.
  shown_floor,
  shown_mod,
  shown_min,
  shown_max,
  shown_group,
};

struct Atom {
  Summary summary;
  AtomKind kind = AtomKind::symbol;
  uint32_t serial = 0;  // orders atoms whose hashes collide
  std::span<const Poly> arguments;
  const Monomial* monomial = nullptr;
  Poly self;

  mutable AtomFacts facts;
  mutable Poly mirror;  // of a floor by 2a: the same value, as the floor by a less its other half

  // Valid under the facts of these versions.
  mutable uint32_t simplified_version = 0;
  mutable uint32_t interval_version = 0;
  mutable Poly simplified;
  mutable Interval interval;
  mutable SampleValues* samples = nullptr;

  bool is_symbol() const { return kind == AtomKind::symbol; }
  SymbolId id() const { return summary.lowest; }
  bool is_floor_by_constant() const { return kind == AtomKind::floor && arguments[1].is_constant(); }
  Integer divisor() const;
};

/// What the printer keeps of a formula.
struct Printed {
  Poly shown;
  std::string_view text;
  ExprTree tree;
  // The versions of the symbols' names that these two were made with.
  uint32_t text_version = 0;
  uint32_t tree_version = 0;
};

}  // namespace symbolic

struct ExprNode {
  AlgebraState* state = nullptr;
  symbolic::Integer constant;
  std::span<const symbolic::Term> terms;  // greatest monomial first
  symbolic::Summary summary;

  /// Valid under the facts of one version.
  struct Cache {
    enum class Proof : uint8_t { untried, found, failed };
    uint32_t version = 0;
    Proof nonnegative = Proof::untried;
    Proof nonzero = Proof::untried;
    bool has_interval = false;
    bool was_walked = false;
    const symbolic::SignHulls* signs = nullptr;
    symbolic::Poly simplified;
    symbolic::Poly polished;
    symbolic::Poly shortened;
    Interval interval;
  };
  mutable Cache cache;
  mutable Algebra::Mark nonnegative_since;  // a proof outlasts the arrival of more facts
  mutable symbolic::Printed* printed = nullptr;
};

namespace symbolic {

inline bool Poly::is_constant() const { return node_ && node_->terms.empty(); }
inline bool Poly::varies() const { return node_ && !node_->terms.empty(); }
inline bool Poly::is(int64_t value) const { return is_constant() && node_->constant.is(value); }

inline const Atom* Poly::as_atom() const {
  const bool is_bare = node_ && node_->terms.size() == 1 && node_->constant.is(0) && node_->terms[0].coefficient.is(1);
  return is_bare ? node_->terms[0].linear_atom() : nullptr;
}

inline Integer Atom::divisor() const { return arguments[1]->constant; }

/// A Relation as the algebra holds it.
struct Claim {
  using Kind = Relation::Kind;
  Poly value;
  Kind kind = Kind::zero;

  friend bool operator==(const Claim&, const Claim&) = default;
};

inline Claim claim_of(Relation relation) { return {Poly(relation.value), relation.kind}; }
inline Claim nonnegative(Poly value) { return {value, Claim::Kind::nonnegative}; }

}  // namespace symbolic
}  // namespace symshape::detail
