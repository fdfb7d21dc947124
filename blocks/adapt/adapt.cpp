#include "blocks/adapt/adapt.h"

#include <fmt/format.h>

#include "blocks/adapt/provider.h"
#include "blocks/join/join.h"
#include "sim/freeze/resize.h"

namespace gfsim {
namespace {

constexpr std::uint64_t max_adapt_ratio = 1024;

std::uint64_t field_bits(const Layout& layout) {
  std::uint64_t bits = 0;
  for (const Field& field : layout.fields()) bits += field.width * field.count;
  return bits;
}

// How two payloads correspond. They do if there is no `fault`.
struct Adaptation {
  Adaptation(const Layout& from, const Layout& to)
      : widens(field_bits(from) <= field_bits(to)), narrow(widens ? from : to), wide(widens ? to : from) {
    if (narrow.fields().empty() ||
        !std::ranges::equal(narrow.fields(), wide.fields(), {}, &NamedField::name, &NamedField::name)) {
      fault =
          fmt::format("give {} and {} fields of the same names, in the same order", from.name(), to.name());
      return;
    }
    ratio = field_bits(wide) / field_bits(narrow);
    for (std::uint64_t part = 0; part < ratio && fault.empty(); ++part) {
      for (std::size_t i = 0; i < narrow.fields().size(); ++i)
        place(part, narrow.fields()[i], wide.fields()[i]);
    }
  }

  void place(std::uint64_t part, const NamedField& small, const Field& large) {
    if (large.width == small.width && large.count == small.count * ratio) {
      for (std::uint64_t i = 0; i < small.count; ++i) {
        pieces.insert(pieces.end(), {part, small.offset + i * small.stride,
                                     large.offset + (part * small.count + i) * large.stride, small.width});
      }
    } else if (large.count == 1 && small.count == 1 && large.width == small.width * ratio) {
      pieces.insert(pieces.end(), {part, small.offset, large.offset + part * small.width, small.width});
    } else {
      fault = fmt::format(
          "give each field of {} the same multiple of the elements or bits that it has in {}; "
          "`{}` does not have {} times as many",
          wide.name(), narrow.name(), small.name, ratio);
    }
  }

  bool widens;
  const Layout &narrow, &wide;
  std::uint64_t ratio = 1;
  std::vector<std::uint64_t> pieces;
  std::string fault;
};

void check_adapt(const BlockView& block) {
  const Adaptation adaptation(block.layout("in"), block.layout("out"));
  block.require(adaptation.fault.empty(), adaptation.fault);
  block.require(block.number("ratio") == adaptation.ratio && block.list("pieces") == adaptation.pieces &&
                    (block.number("direction") == 0) == adaptation.widens,
                "make `ratio`, `direction` and `pieces` agree with the two payloads");
}

void set_adaptation(auto& block, const Adaptation& adaptation) {
  block.set("ratio", adaptation.ratio);
  block.set("pieces", adaptation.pieces);
  block.set("direction", adaptation.widens ? "widen" : "narrow");
}

void build_adapt(BlockBuilder& block) {
  set_adaptation(block, {block.first().layout(), block.payload()});
  block.output("out", block.payload(), block.rate(block.first().shape().rate));
}

void follow_adapt(Follower& block) {
  if (block.payloads_changed()) set_adaptation(block, {block.layout("in"), block.layout("out")});
}

}  // namespace

const BlockSpec& adapt_spec() {
  static const BlockSpec spec{
      .kind = "adapt",
      .provider = "Adapt",
      .summary = "N narrow tokens to one wide token, or back.",
      .timing =
          "Widening, it pops up to the rate of `in`; the last part of a wide token is popped only if that "
          "can be pushed at once. Narrowing, it pushes the parts of the head, up to the rate of `out`, and "
          "pops it with the last.",
      .ports = {{.name = "in", .help = "Narrow or wide tokens"},
                {.name = "out",
                 .direction = Direction::out,
                 .help = "The same fields, each with N times, or an Nth of, the elements or bits"}},
      .params = {{.name = "ratio", .max = max_adapt_ratio, .help = "Set by the block: N", .derived = true},
                 {.name = "direction",
                  .kind = ParamKind::policy,
                  .choices = {"widen", "narrow"},
                  .help = "Set by the block: whether `out` is the wide side",
                  .derived = true},
                 pieces_param()},
      .gauges = {{.name = "parts", .capacity = "ratio", .help = "Parts done of an unfinished wide token"}},
      .waits_for = "the remaining parts of a wide token",
      .check = check_adapt,
      .make_prebuilt = make_prebuilt<providers::Adapt>,
      .build = build_adapt,
      .follow = follow_adapt};
  return spec;
}

}  // namespace gfsim
