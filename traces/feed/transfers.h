// Fills the fields that a memory system reads, from the Global operand of a load or a store.
#pragma once

#include "sim/graph.h"
#include "traces/feed/program.h"

namespace gfsim::pto {

// Whether a source of the graph has the field `transfers`. Its feed then needs the records themselves.
bool asks_for_transfers(const Graph& graph);

class TransferPacker {
 public:
  explicit TransferPacker(const Layout& layout);

  // Returns whether the instruction moves any byte to or from Global; if not, it fills nothing. A value that
  // is too large for its field is taken as the largest that fits.
  bool pack(const Instruction& instruction, const Operation& operation, Word* token) const;

 private:
  const Field *transfers_, *address_, *rows_, *row_bytes_, *pitch_, *stores_, *bypasses_, *hits_;
};

}  // namespace gfsim::pto
