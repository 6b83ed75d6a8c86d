#include "decode/dependencies.hpp"

#include <utility>

namespace symshape::detail {

uint32_t Dependencies::sort(std::span<uint32_t> order) {
  enum class Visit : uint8_t { not_yet, open, done };
  Vec<uint32_t> next_edge(edges_.arena());
  Vec<Visit> visits(edges_.arena());
  if (!next_edge.resize(order.size(), none) || !visits.resize(order.size(), Visit::not_yet)) return none;
  for (auto edge = static_cast<uint32_t>(edges_.size()); edge-- > 0;) {
    edges_[edge].link = std::exchange(next_edge[edges_[edge].link], edge);
  }

  // The open items are a stack at the far end of `order`, where the sorted ones never reach them.
  size_t sorted = 0;
  size_t top = order.size();
  const auto open = [&](uint32_t item) {
    visits[item] = Visit::open;
    order[--top] = item;
  };
  for (uint32_t root = 0; root < order.size(); ++root) {
    if (visits[root] == Visit::not_yet) open(root);
    while (top < order.size()) {
      const uint32_t item = order[top];
      if (next_edge[item] == none) {
        visits[item] = Visit::done;
        ++top;
        order[sorted++] = item;
        continue;
      }
      const Edge edge = edges_[next_edge[item]];
      next_edge[item] = edge.link;
      if (visits[edge.needed] == Visit::open) return edge.needed;
      if (visits[edge.needed] == Visit::not_yet) open(edge.needed);
    }
  }
  return none;
}

}  // namespace symshape::detail
