// Hostile models, each of which grows in one way. Time and memory must grow no faster than the model does.
#include <pthread.h>

#include <ctime>

#include "harnesses.hpp"
#include "infer/support.hpp"
#include "symshape/detail/arena.hpp"
#include "symshape/fold.hpp"
#include "symshape/text_format.hpp"

using namespace symshape;
using namespace symshape::test;

namespace {

// Text between two bars is repeated. In it, # counts from 0 and ^ from 1. Anywhere, $ is the number of repeats.
struct Growth {
  const char* name;
  const char* graph;
  bool is_hard = false;  // each repeat poses a new question to the prover, so fewer are enough
};

constexpr Growth growths[] = {
    {"inputs of Concat", R"((float[n] x) => (y) { y = Concat<axis=0>(x|, x|) })"},
    {"symbols of Concat", R"((float[n] x|, float[n#] x#|) => (y) { y = Concat<axis=0>(x|, x#|) })"},
    {"symbols found equal", R"((float[1, n] x|, float[1, n#] x#|) => (y) { y = Concat<axis=0>(x|, x#|) })"},
    {"symbols found equal, newest first",
     R"((|float[1, n#] x#, |float[1, n] x$) => (y0) { |y# = Concat<axis=0>(x^, x#) | })"},
    {"symbols broadcast together", R"((float[n] x|, float[n#] x#|) => (y) { y = Sum(x|, x#|) })"},
    {"symbols broadcast with one", R"((float[n] x|, float[n#] x#|) => (y0) { |y# = Add(x, x#) | })", true},
    {"untyped inputs", R"((x|, x#|) => (y|, y#|) { y|, y#| = Split<axis=0>(x) s = Sum(x|, x#|) })"},
    {"anonymous dims", R"((float[?] x|, float[?] x#|) => (y) { y = Relu(x) })"},
    {"outputs of Split", R"((float[n] x) => (y) { y|, y#| = Split<axis=0>(x) })"},
    {"an unknown operator's operands", R"((float[n] x) => (y) { y|, y#| = vendor.Op(x|, x|) })"},
    {"declared outputs", R"((float[n] x) => (y|, float[m#] y#|) { y|, y#| = vendor.Op(x) })"},
    {"unknown operators", R"((float[n] v0) => (v$) { |v^ = vendor.Op#(v#) | })"},
    {"attributes", R"((float[n] x) => (y) { y = MaxPool<|a# = #, |kernel_shape = [1]>(x) })"},
    {"attributes and outputs", R"((float[n] x) => (y) { y|, y#| = Split<|a# = #, |axis = 0>(x) })"},
    {"axes", R"((float[n] x) => (y) <int64[$] a = {|#, |}> { y = Unsqueeze(x, a) r = ReduceSum(x, a) })"},
    {"a long attribute",
     R"((float[n, 1, h] x) => (y) { y = Transpose<perm = [|^, |0]>(x) r = RandomNormal<shape = [|1, |1]>() })"},
    {"a long Einsum equation", R"((float[n] x) => (y) { y = Einsum<equation = "i|,i|">(x|, x|) })"},
    {"a long constant, used often",
     R"((float[n] x) => (y0) <int64[$] a = {|#, |}> { |y# = Gather<unused = #>(x, a) | })"},
    {"bounds on one symbol", R"((float[n] x) => (y0) { |k# = Constant<value_int = #>() y# = Gather(x, k#) | })"},
    {"divisors of one symbol", R"((float[1, 1, n, 0] x) => (y0) { |y# = SpaceToDepth<blocksize = ^>(x) | })", true},
    {"bounds on sums",
     R"((float[n] x|, float[n#] x#|) => (y0) <int64 k = {9}> { |c# = Concat<axis=0>(x, x#) y# = Gather(c#, k) | })",
     true},
    {"a chain of opaque symbols", R"((float[n] v0, bool[m] c) => (v$) { |v^ = Compress(v#, c) | })", true},
    {"a chain of opaque broadcasts", R"((float[n] v0, bool[m] c) => (v$) { |p# = Compress(v0, c) v^ = Add(v#, p#) | })",
     true},
    {"a chain of floors",
     R"((float[1, 1, n] v0) => (v$) { |p# = MaxPool<kernel_shape=[2], strides=[3]>(v#) v^ = Concat<axis=2>(p#, p#, v0) | })",
     true},
    {"a chain of floats",
     R"((float[n] x) => (v$) <float k = {1.5}> { s = Shape(x) v0 = Cast<to=1>(s) |m# = Mul(v#, k) v^ = Floor(m#) | })"},
    {"errors", R"((float[2] x, float[3] w) => (y0) { |y# = Add(x, w) | })"},
    {"false declarations", R"((float[n] v0) => (v$) <|float[#] v^, |float u> { |v^ = Relu(v#) | })"},
    {"a long input name in many types",
     R"((float[?] x|x|) => (y0) { y0 = Relu(x|x|) |y^ = Concat<axis=0>(y#, y0) | })"},
    {"a long declared name in many types",
     R"((float[n] x) => (v$) <float[m|m|] v0> { v0 = vendor.Op(x) |v^ = Concat<axis=0>(v#, v0) | })"},
    {"a long name, blamed often",
     R"((float[n] x, int64[1] s) => (y0) { y0 = vendor.Op|p|(x) |y^ = Reshape(y#, s) | })"},
    {"a sequence's members",
     R"((float[n] x) => (v$) { v0 = SequenceConstruct(x|, x|) |v^ = SequenceInsert(v#, x) | })"},
    {"a growing sequence", R"((float[n] x) => (v$) { v0 = SequenceEmpty() |v^ = SequenceInsert(v#, x) | })"},
    {"containers in containers", R"((float[n] v0) => (v$) { |v^ = Optional(v#) | })"},
    {"branches",
     R"((float[n] v0, bool c) => (v$) { |v^ = If<then_branch = t () => (a) { a = Concat<axis=0>(v#, v0) }, else_branch = e () => (v#) {}>(c) | })",
     true},
    {"outputs of a branch",
     R"((float[n] x, float[m] w, bool c) => (y) { y|, y#| = If<then_branch = t () => (x|, x|) {}, else_branch = e () => (w|, w|) {}>(c) })"},
    {"carried values",
     R"((float[n] x, float[m] w, int64 t) => (y) { y|, y#| = Loop<body = b (i, c, a0|, a^|) => (c, w|, a#|) {}>(t, "", x|, x|) })"},
    {"functions",
     R"((float[n] x) => (y) { y = local.f0(x) } |<domain: "local", opset_import: ["local": 1]> f# (a) => (b) { b = local.f^(a) } |)"},
    {"calls of a wide node",
     R"((float[n] v0) => (v$) { |v^ = local.f<k = #>(v#) | } <domain: "local", opset_import: ["": 17]> f <k> (a) => (b) { c = Concat<axis=0, u: int = @k>(a|, a|) b = NonZero(c) })"},
    {"calls with many outputs",
     R"((float[n] v0) => (v$) { |v^ = local.f<k = #>(v#) | } <domain: "local", opset_import: ["": 17]> f <k> (a) => (b|, a|) { b = NonZero(a) })"},
    {"calls with many attributes",
     R"((float[n] v0) => (v$) { |v^ = local.f<k = #>(v#) | } <domain: "local", opset_import: ["": 17]> f <|d#: int = 1, |k> (a) => (b) { b = Unique<|a#: int = @d#, |axis: int = @k>(a) })"},
    {"references to one call's attributes",
     R"((float[n] x) => (y) { y = local.f<|a# = 0, |k = 0>(x) } <domain: "local", opset_import: ["": 17]> f <k> (v0) => (v$) { |v^ = Softmax<axis: int = @a#>(v#) | })"},
};

// These give folding much to do.
constexpr Growth growths_to_fold[] = {
    {"a chain of sums of sizes", R"((float[n] x) => (v$) { v0 = Shape(x) |v^ = Add(v#, v0) | })"},
    {"a chain of sizes that are all outputs", R"((float[n] x) => (v0|, v^|) { v0 = Shape(x) |v^ = Add(v#, v0) | })"},
    {"a chain of idle nodes", R"((float[n] v0) => (v$) { |s# = Shape(v#) v^ = Reshape(v#, s#) | })"},
    {"a chain of views",
     R"((float[n] x) => (v$) <int64[1] a = {0}> { s = Shape(x) v0 = ConstantOfShape(s) |u# = Unsqueeze(v#, a) t# = Transpose(u#) v^ = Reshape(t#, s) | })"},
    {"equal chains", R"((float[n] v0) => (v$, w$) { w0 = Identity(v0) |v^ = Relu(v#) w^ = Relu(w#) | })"},
    {"decided branches in a row",
     R"((float[n] v0) => (v$) <bool c = {1}> { |v^ = If<then_branch = t () => (a) { a = Neg(v#) }, else_branch = e () => (v#) {}>(c) | })"},
    {"dead requirements",
     R"((float[n] x|, float[n#] x#|) => (y) <int64 k = {9}> { y = Neg(x) |y# = Gather(x#, k) | })"},
    {"dead equalities", R"((float[1, n] x|, float[1, n#] x#|) => (y) { y = Neg(x) |y# = Concat<axis=0>(x, x#) | })"},
    {"many sizes", R"((float[n] x|, float[n#] x#|) => (y|, y#|) { y = Shape(x) |s# = Shape(x#) y# = Mul(s#, y) | })"},
    {"many shapes with one size",
     R"((float[n] x|, float[n, n#] x#|) => (y|, y#|) <int64[2] k = {1, 0}> { y = Shape(x) |s# = Shape(x#) y# = Gather(s#, k) | })"},
    {"loops with scan outputs",
     R"((float[n] v0, int64 t) => (v$) { |r# = Loop<body = b (i, c) => (c, a) { a = Neg(v#) }>(t, "") v^ = ReduceSum<keepdims=0>(r#) | })"},
    {"equal outputs", R"((float[n] x) => (y|, y#|) { y = Shape(x) |y# = Shape(x) | })"},
    {"a chain of Identity outputs", R"((float[n] v0) => (v0|, v^|) { |v^ = Identity(v#) | })"},
    {"sizes in many branches",
     R"((float[n] x, bool c) => (y|, y#|) { y = Shape(x) |y# = If<then_branch = t () => (a) { s = Shape(x) a = Add(s, y) }, else_branch = e () => (b) { b = Shape(x) }>(c) | })"},
    {"wide calls",
     R"((float[n] v0) => (v$) { |v^ = local.f(v#) | } <domain: "local", opset_import: ["": 17]> f (a) => (b) { b = Sum(a|, a|) })"},
};

std::string expanded(std::string_view pattern, int repeats) {
  std::string text;
  for (bool is_repeated = false; !pattern.empty(); is_repeated = !is_repeated) {
    const std::string_view part = pattern.substr(0, pattern.find('|'));
    pattern.remove_prefix(std::min(part.size() + 1, pattern.size()));
    for (int i = 0; i < (is_repeated ? repeats : 1); ++i) {
      for (const char c : part) {
        c == '#' || c == '^' || c == '$' ? text += std::to_string(c == '#'   ? i
                                                                  : c == '^' ? i + 1
                                                                             : repeats)
                                         : text += c;
      }
    }
  }
  // A list may not end with a comma.
  for (size_t at = 0; (at = text.find(", }", at)) != text.npos;) text[at] = ' ';
  return text;
}

struct Cost {
  double seconds = 0;
  size_t bytes = 0;  // all that were allocated
};

constexpr Sink nowhere{[](void*, const void*, size_t) { return true; }};

void infer_and_write(const Model& model) {
  const Result<Inference> inference = infer(model);
  REQUIRE_MESSAGE(inference.ok(), std::string(inference.status().message()));
  CHECK(fuzz::use_results(model, *inference).ok());
  CHECK(inference->write(nowhere).code() == inference->status().code());
}

void fold_and_write(const Model& model) {
  const Result<Folding> folding = fold(model, {}, {.inline_functions = true});
  REQUIRE_MESSAGE(folding.ok(), std::string(folding.status().message()));
  CHECK(folding->write(nowhere).ok());
}

Cost cost_of(const std::string& graph, void (*job)(const Model& model)) {
  Cost cost;
  LoadOptions options;
  options.memory.allocator = {
      [](void* user, size_t size) { return static_cast<Cost*>(user)->bytes += size, std::malloc(size); },
      [](void*, void* block, size_t) { std::free(block); }, &cost};
  const std::clock_t start = std::clock();
  const Result<Bytes> bytes = read_text_model(model_text(17, graph));
  REQUIRE_MESSAGE(bytes.ok(), std::string(bytes.status().message()));
  const Result<Model> model = Model::load(bytes->view(), options);
  REQUIRE_MESSAGE(model.ok(), std::string(model.status().message()));
  job(*model);
  cost.seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  return cost;
}

// A sanitizer's frames are several times as large.
#ifdef SYMSHAPE_ADDRESS_SANITIZER
constexpr bool is_sanitized = true;
#else
constexpr bool is_sanitized = false;
#endif

void run_on_small_stack(void* (*work)(void*)) {
  pthread_attr_t attributes;
  pthread_t thread;
  REQUIRE(pthread_attr_init(&attributes) == 0);
  REQUIRE(pthread_attr_setstacksize(&attributes, size_t{is_sanitized ? 8 : 1} << 20) == 0);
  REQUIRE(pthread_create(&thread, &attributes, work, nullptr) == 0);
  REQUIRE(pthread_join(thread, nullptr) == 0);
  pthread_attr_destroy(&attributes);
}

// Each function calls the next from inside nested subgraphs.
std::string calls_within_subgraphs(std::string_view control) {
  std::string graph = "(float[n] a, bool c) => (b) { b = local.f0(a, c) }";
  for (int function = 0; function < 40; ++function) {
    std::string body = "b0 = local.f" + std::to_string(function + 1) + "(a, c)";
    for (int depth = 1; depth <= 20; ++depth) {
      const std::string inner = "b" + std::to_string(depth - 1);
      const std::string head = "b" + std::to_string(depth) + " = " + std::string(control);
      body = control == "If"
                 ? head + "<then_branch = t () => (" + inner + ") {" + body + "}, else_branch = e () => (a) {}>(c)"
                 : head + "<body = l (i, go, s) => (c, " + inner + ") {" + body + R"(}>("", c, a))";
    }
    graph += R"( <domain: "local", opset_import: ["": 17, "local": 1]> f)" + std::to_string(function);
    graph += " (a, c) => (b20) {" + body + "}";
  }
  return graph;
}

void check_growth(const Growth& growth, int repeats, void (*job)(const Model& model)) {
  constexpr int factor = 8;
  constexpr int allowed = 3 * factor;
  constexpr double noise_seconds = 0.03;
  INFO(std::string(growth.name));
  const int small = SYMSHAPE_IS_SLOWED ? 4 : repeats;
  const Cost before = cost_of(expanded(growth.graph, small), job);
  const Cost after = cost_of(expanded(growth.graph, small * factor), job);
  // These sizes are too small to be past the limits, so only the checks on the way count.
  if (SYMSHAPE_IS_SLOWED) return;
  CHECK(after.seconds <= allowed * std::max(before.seconds, noise_seconds));
  CHECK(after.bytes <= allowed * before.bytes);
}

}  // namespace

TEST_CASE("the cost of a hostile model grows in step with its size") {
  for (const Growth& growth : growths) check_growth(growth, growth.is_hard ? 200 : 2500, infer_and_write);
}

TEST_CASE("the cost of folding a hostile model grows in step with its size, on a small stack") {
  run_on_small_stack([](void*) -> void* {
    for (const Growth& growth : growths_to_fold) check_growth(growth, 500, fold_and_write);
    return nullptr;
  });
}

TEST_CASE("calls within subgraphs within calls are folded on a small stack") {
  run_on_small_stack([](void*) -> void* {
    for (const char* control : {"If", "Loop"}) {
      const Model model = *Model::load(*read_text_model(model_text(17, calls_within_subgraphs(control))));
      const Result<Folding> folding = fold(model, {.limits = {.node_visits = 2000}}, {.inline_functions = true});
      CHECK((folding.ok() && folding->write(nowhere).ok()));
    }
    return nullptr;
  });
}

TEST_CASE("a symbol's name has a limit") {
  const auto status_with = [](size_t length) {
    const std::string graph = "(float[" + std::string(length, 'n') + "] x) => (y) { y = Relu(x) }";
    const Model model = *Model::load(*read_text_model(model_text(17, graph)));
    return infer(model).status().code();
  };
  CHECK(status_with(1024) == Code::ok);
  CHECK(status_with(1025) == Code::limit);
}

TEST_CASE("inputs whose names make one identifier get short, distinct symbols") {
  const Inferred model = graph_of(17, R"(float[?] "a.", float[?] "a/", float[?] "a:")", R"(y = Sum("a.", "a/", "a:"))");
  CHECK(model.assumptions() == "a__dim0, a__dim0_, a__dim0_2 >= 1");
}

TEST_CASE("calls within subgraphs within calls stop at the limit, on a small stack") {
  run_on_small_stack([](void*) -> void* {
    for (const char* control : {"If", "Loop"}) {
      const Inferred model(17, calls_within_subgraphs(control), {.limits = {.node_visits = 2000}});
      CHECK(contains(model.unknowns(), "limit"));
      CHECK_FALSE(model.written().empty());
    }
    return nullptr;
  });
}
