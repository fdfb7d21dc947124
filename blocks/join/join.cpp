#include "blocks/join/join.h"

#include "blocks/join/provider.h"
#include "sim/freeze/resize.h"

namespace gfsim {
namespace {

struct TupleShape {
  void add_part(const Layout& part) {
    for (const NamedField& field : part.fields()) {
      const Field placed =
          layout.add(part_prefix(parts) + field.name, field.width, field.count, field.is_signed);
      // An array starts a word in both, so it moves a word at a time.
      for (std::uint64_t done = 0, bits = field.end() - field.offset; done < bits; done += 64) {
        pieces.insert(pieces.end(), {parts, field.offset + done, placed.offset + done,
                                     std::min<std::uint64_t>(bits - done, 64)});
      }
    }
    // Verilog has no empty vectors.
    if (part.fields().empty()) pieces.insert(pieces.end(), {parts, 0, 0, 0});
    ++parts;
  }

  Layout layout{"Joined"};
  std::vector<std::uint64_t> pieces;
  std::uint64_t parts = 0;
};

TupleShape tuple_of(const BlockView& block) {
  TupleShape tuple;
  for (const std::size_t queue : block.queues("in")) tuple.add_part(block.graph.layout_of(queue));
  return tuple;
}

void check_join(const BlockView& block) {
  const TupleShape tuple = tuple_of(block);
  block.require(block.layout("out").fields() == tuple.layout.fields() && block.list("pieces") == tuple.pieces,
                "`out` and `pieces` must have the fields of every input, in order, as in0_<field> and so on");
}

void build_join(BlockBuilder& block) {
  TupleShape tuple;
  std::uint64_t rate = block.first().shape().rate;
  for (const Wire& input : block.wires("in")) {
    tuple.add_part(input.layout());
    rate = std::min(rate, input.shape().rate);
  }
  block.set("pieces", tuple.pieces).output("out", tuple.layout, block.rate(rate));
}

void follow_join(Follower& block) {
  if (!block.payloads_changed()) return;
  const TupleShape tuple = tuple_of(block);
  for (const NamedField& field : tuple.layout.fields())
    block.resize("out", field.name, field.width, field.count);
  block.set("pieces", tuple.pieces);
}

}  // namespace

Stream<Payload> join(const System& system, const std::vector<Wire>& inputs, std::string_view name) {
  const Wire out = system.add(join_spec(), name).inputs("in", inputs).build().one();
  return {out, out.layout()};
}

ParamSpec pieces_param() {
  return {.name = "pieces",
          .kind = ParamKind::list,
          .min = 0,
          .max = max_payload_bits,
          .help =
              "Set by the block: for each run of bits, its part, its offsets in the part and in the whole, "
              "and its width",
          .derived = true};
}

const BlockSpec& join_spec() {
  static const BlockSpec spec{
      .kind = "join",
      .provider = "Join",
      .summary = "One token from each input, of any types, as one tuple.",
      .timing = "Makes as many tuples as every input has tokens and `out` has room, up to the lowest rate.",
      .ports = {{.name = "in", .max = max_ports, .mixed = true, .help = "The parts"},
                {.name = "out",
                 .direction = Direction::out,
                 .help = "The tuples. Field `x` of the first input is `in0_x`, and so on"}},
      .params = {pieces_param()},
      .waits_for = "a token on every input",
      .check = check_join,
      .make_prebuilt = make_prebuilt<providers::Join>,
      .build = build_join,
      .follow = follow_join};
  return spec;
}

}  // namespace gfsim
