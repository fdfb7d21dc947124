#pragma once

#include <ostream>
#include <vector>

#include "sim/payload/layout.h"

namespace gfsim::systemc {

// A token as it travels through an sc_fifo. Its layout's fields read and write it.
struct Packet {
  Packet() = default;
  explicit Packet(const Layout& layout) : words(layout.words()) {}

  Word operator[](const Field& field) const { return field.get(words.data()); }
  Packet& set(const Field& field, Word value) {
    field.set(words.data(), value);
    return *this;
  }
  bool operator==(const Packet&) const = default;

  std::vector<Word> words;
};

// sc_fifo requires this.
inline std::ostream& operator<<(std::ostream& out, const Packet& packet) {
  for (const Word word : packet.words) out << word << ' ';
  return out;
}

}  // namespace gfsim::systemc
