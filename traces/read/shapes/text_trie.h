// Texts with gaps, each of which leads to a Leaf. No text may be the start of another.
#pragma once

#include <algorithm>
#include <string_view>

#include "traces/read/arena.h"
#include "traces/read/shapes/gap.h"
#include "traces/read/shapes/literal.h"

namespace gfsim::pto {

template <class Leaf>
class TextTrie {
 public:
  // Moves `text` past the known text that it starts with, every byte of which is compared or taken by
  // `fill(gap, rest)`. Null if there is none.
  template <class Fill>
  const Leaf* take(std::string_view& text, Fill fill) const {
    std::string_view rest = text;
    for (const Node* node = root_; node != nullptr && node->text.take(rest);) {
      if (node->leaf != nullptr) {
        text.remove_prefix(text.size() - rest.size());
        return node->leaf;
      }
      if (node->gap != Gap::none && fill(node->gap, rest)) {
        node = node->after_gap;
      } else {
        if (rest.empty()) break;
        for (node = node->child; node != nullptr && node->initial != rest[0];) node = node->sibling;
      }
    }
    return nullptr;
  }

  // The leaf of `text`, a default one if it is new. `arena` must be the same  each time.
  template <class Gaps>
  Leaf& add(std::string_view text, const Gaps& gaps, Arena& arena) {
    Node** place = &root_;
    for (const GapText& found : gaps) {
      Node& before = reach(place, text_before(text, found.text), arena);
      before.gap = found.gap;
      place = &before.after_gap;
      text = text_after(text, found.text);
    }
    Leaf*& leaf = reach(place, text, arena).leaf;
    if (leaf == nullptr) leaf = &arena.make<Leaf>();
    return *leaf;
  }

 private:
  // After its text comes the end, the gap, or one of the children, which differ in their initials.
  struct Node {
    Literal text;
    char initial = 0;
    Gap gap = Gap::none;
    Node *after_gap = nullptr, *child = nullptr, *sibling = nullptr;
    Leaf* leaf = nullptr;
  };

  // The node at or below `place` at which `text` ends, made if need be.
  static Node& reach(Node** place, std::string_view text, Arena& arena) {
    while (*place != nullptr) {
      Node& node = **place;
      const auto common =
          static_cast<std::size_t>(std::ranges::mismatch(text, node.text.view()).in1 - text.begin());
      if (common < node.text.view().size()) split(node, common, arena);
      text.remove_prefix(common);
      if (text.empty()) return node;
      for (place = &node.child; *place != nullptr && (*place)->initial != text[0];)
        place = &(*place)->sibling;
    }
    *place = &arena.make<Node>();
    return **place = {Literal(arena.copy(text)), text[0]};
  }

  static void split(Node& node, std::size_t length, Arena& arena) {
    Node& tail = arena.make<Node>() = node;
    node = {.text = Literal(node.text.view().substr(0, length)),
            .initial = node.initial,
            .child = &tail,
            .sibling = node.sibling};
    tail.text = Literal(tail.text.view().substr(length));
    tail.initial = tail.text.view()[0];
    tail.sibling = nullptr;
  }

  Node* root_ = nullptr;
};

}  // namespace gfsim::pto
