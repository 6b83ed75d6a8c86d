#include "symshape/single_node.hpp"

#include "symshape/detail/text.hpp"

namespace symshape {
namespace {

// "x0" to "x63" for inputs, and the same with "y" for outputs.
class NumberedName {
 public:
  NumberedName() = default;
  NumberedName(char letter, size_t number) {
    text_[size_++] = letter;
    if (number >= 10) text_[size_++] = static_cast<char>('0' + number / 10 % 10);
    text_[size_++] = static_cast<char>('0' + number % 10);
  }
  operator std::string_view() const { return {text_, size_}; }

 private:
  char text_[3] = {};
  size_t size_ = 0;
};

struct NumberedNames {
  NumberedNames(char letter, size_t wanted, uint64_t skipped)
      : count(wanted < SingleNode::most_values ? wanted : SingleNode::most_values) {
    for (size_t i = 0; i < count; ++i) {
      if ((skipped >> i & 1) == 0) views[i] = names[i] = NumberedName(letter, i);
    }
  }
  std::span<const std::string_view> list() const { return {views, count}; }

  size_t count;
  NumberedName names[SingleNode::most_values];
  std::string_view views[SingleNode::most_values];
};

}  // namespace

TypeBuilder SingleNode::input() { return builder_.graph().input(NumberedName('x', input_count_++)); }

TensorBuilder SingleNode::constant_input(DataType dtype, ListArgument<int64_t> dims) {
  return builder_.graph().initializer(NumberedName('x', input_count_++), dtype, dims);
}

void SingleNode::skip_input() { skipped_ |= uint64_t{1} << input_count_++ % most_values; }

NodeBuilder SingleNode::op(std::string_view domain, std::string_view name, int64_t opset, size_t output_count) {
  output_count_ = output_count;
  const NumberedNames inputs('x', input_count_, skipped_);
  const NumberedNames outputs('y', output_count, 0);
  const GraphBuilder graph = builder_.opset(domain, opset).graph();
  for (const std::string_view output : outputs.list()) graph.output(output);
  return graph.node(name, inputs.list(), outputs.list()).domain(domain);
}

Result<Inference> SingleNode::infer(const Options& options) {
  if (output_count_ == 0) return Status(Code::invalid_argument, {"the node has no operator, or no output"});
  if (input_count_ > most_values || output_count_ > most_values) {
    return Status(Code::limit, {"a single node has at most ", detail::Decimal(most_values), " inputs or outputs"});
  }
  if (!model_) {
    Result<Bytes> bytes = builder_.finish();
    if (!bytes) return bytes.status();
    Result<Model> model = Model::load(*std::move(bytes), {memory_, {}, {}});
    if (!model) return model.status();
    model_.emplace(*std::move(model));
  }
  return symshape::infer(*model_, options);
}

Value SingleNode::output(size_t index) const { return model_ ? model_->graph().outputs()[index] : Value(); }

}  // namespace symshape
