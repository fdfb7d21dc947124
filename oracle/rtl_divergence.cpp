#include "oracle/rtl_divergence.h"

#include <fmt/format.h>

namespace gfsim::oracle {
namespace {

std::string one_line_of(const RtlDivergence& divergence) {
  std::string text = "the RTL leaves the model at " + divergence.place();
  for (const auto& [field, model, rtl] : divergence.fields)
    text += fmt::format("; {} is {} in the model and {} in the RTL", field, model, rtl);
  return text;
}

}  // namespace

std::string RtlDivergence::place() const {
  switch (kind) {
    case Kind::transfer:
      return fmt::format("cycle {}, queue {}, {} on lane {} by {}", cycle, subject,
                         transfer == Transfer::push ? "push" : "pop", lane, block);
    case Kind::gauge:
      return fmt::format("cycle {}, gauge {}", cycle, subject);
    case Kind::refusal:
      return fmt::format("cycle {}, where on one side only {} refuses a token", cycle, block);
    case Kind::contents:
      return fmt::format("cycle {}, the contents of {}", cycle, block);
    default:
      return fmt::format("cycle {}, where busy_o is wrong about work that is pending", cycle);
  }
}

Diverged::Diverged(RtlDivergence divergence)
    : Error(one_line_of(divergence)), divergence(std::move(divergence)) {}

}  // namespace gfsim::oracle
