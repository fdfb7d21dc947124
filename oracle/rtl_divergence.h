// The first place where the RTL and the model part.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/observer.h"
#include "support/error.h"

namespace gfsim::oracle {

struct FieldDifference {
  std::string field;  // "opcode", or "reads[2]"; "valid" if only one side made the transfer
  Word model = 0, rtl = 0;
};

struct RtlDivergence {
  enum class Kind : std::uint8_t {
    transfer,
    gauge,     // fields "entered" and "left", in this cycle
    refusal,   // field "error": only one side refused a token
    contents,  // field "size" or "word[i]"
    activity   // field "busy": the RTL's idea of whether it has more to do is wrong
  };

  Kind kind = Kind::transfer;
  Time cycle = 0;
  std::string block;    // whose doing it is; empty if that is not known
  std::string subject;  // the queue or gauge
  std::vector<FieldDifference> fields;
  // Of a transfer:
  Transfer transfer = Transfer::push;
  std::size_t lane = 0;
  std::uint64_t ordinal = 0;                 // how many went the same way before it
  std::vector<Word> model_token, rtl_token;  // empty on a side that made none

  // "cycle 7, queue a.b, push on lane 0 by a.c"
  std::string place() const;
};

// What a lockstep machine throws.
class Diverged : public Error {
 public:
  explicit Diverged(RtlDivergence divergence);
  RtlDivergence divergence;
};

}  // namespace gfsim::oracle
