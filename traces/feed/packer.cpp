#include "traces/feed/packer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "support/error.h"
#include "support/text.h"

namespace gfsim::pto {
namespace {

constexpr unsigned tile_bytes_bits = std::bit_width(max_tile_bytes);

constexpr auto vocabulary = std::to_array<FeedField>({
    {"id", 40, 1, "Tells the token from all others in its machine, for timestamps on any back end"},
    {"sequence", 32, 1, "Its position among the records of its block, from 0"},
    {"block", 32, 1, "Its `block_idx`"},
    {"opcode", 8, 1, "Its position in the table of opcodes"},
    {"engine", 2, 1,
     "The opcode's kind of engine: scalar, vec, cube or tma, from 0, or the feed's option `engine.OPCODE`"},
    {"price_class", 4, 1, "The opcode's class of price"},
    {"a_type", 5, 1, "The dtype of a matrix instruction's A"},
    {"fault", 1, 1, "Whether it raises an exception"},
    {"bytes", work_bits, 1,
     "The bytes that it handles: those of A and B, or those that the opcode's size names"},
    {"macs", work_bits, 1, "Its multiply-accumulates"},
    {"work", work_bits, 1, "`macs` for a matrix instruction, and otherwise `bytes`"},
    {"first_bytes", tile_bytes_bits, 1, "The bytes of A, or of the first input"},
    {"second_bytes", tile_bytes_bits, 1, "The bytes of B, or of the first output"},
    {"issue_time", std::bit_width(max_issue_time), 1, "The first cycle in which it may be fetched"},
    {"reads", 16, max_inputs, "The keys that it reads: on-chip addresses, numbered from 1"},
    {"writes", 16, max_outputs, "The keys that it writes"},
    {"write_bytes", 32, max_outputs, "The bytes of each of those tiles, up to 2^32 - 1"},
    {"after", 1, 64, "Bit i is set if the record i + 1 back is a producer that keys do not cover"},
});

const Layout& layout_of_source(const Graph& graph, std::size_t source) {
  return BlockView(graph, graph.blocks[source]).layout("out");
}

std::uint16_t engine_number(const Description& description, const OpcodeInfo& opcode) {
  auto number = static_cast<std::uint16_t>(opcode.engine);
  const auto given = description.feed.find("engine." + std::string(opcode.name));
  if (given == description.feed.end()) return number;
  const std::string& text = given->second;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure != std::errc() || end != text.data() + text.size())
    throw Error(
        fmt::format("the graph's description: feed.{} must be the number of a kind of engine", given->first));
  return number;
}

}  // namespace

std::span<const FeedField> feed_fields() { return vocabulary; }

FlowRequest::FlowRequest(const Graph& graph) {
  const auto& options = graph.description.feed;
  if (const auto given = options.find("semantics"); given != options.end() && given->second != "standard") {
    if (given->second != "frozen")
      throw Error("the graph's description: feed.semantics must be standard or frozen");
    semantics = Semantics::frozen;
  }
  for (const std::size_t source : graph.blocks_with(Role::source)) {
    const Layout& layout = layout_of_source(graph, source);
    const Field* after = layout.find("after");
    if (after != nullptr) horizon = std::max(horizon, after->count);
    reads_flow = reads_flow || after != nullptr || layout.find("reads") != nullptr;
  }
}

Packer::Packer(const Graph& graph, std::size_t source, std::string trace_name)
    : layout_(layout_of_source(graph, source)), trace_name_(std::move(trace_name)) {
  if (std::ranges::none_of(vocabulary, [&](const FeedField& field) { return layout_.find(field.name); })) {
    throw Error(fmt::format(
        "the graph takes no trace: the tokens of {} have no field that a trace fills, such as `opcode`; "
        "give it tokens with --tokens or --random",
        graph.blocks[source].path));
  }
  // Such a graph would price some instructions wrongly.
  if (layout_.find("accumulates") != nullptr && layout_.find("price_class") == nullptr)
    throw Error(
        "this graph is of gfsim 0.1.0, and takes only tokens; for traces, write it again with `gfsim graph`");
  for (const auto& [name, number] :
       std::initializer_list<std::pair<std::string_view, Number*>>{{"id", &id_},
                                                                   {"opcode", &opcode_},
                                                                   {"engine", &engine_},
                                                                   {"a_type", &a_type_},
                                                                   {"price_class", &price_class_},
                                                                   {"first_bytes", &first_bytes_},
                                                                   {"second_bytes", &second_bytes_},
                                                                   {"work", &work_},
                                                                   {"fault", &fault_},
                                                                   {"issue_time", &issue_time_},
                                                                   {"sequence", &sequence_},
                                                                   {"block", &block_},
                                                                   {"bytes", &bytes_},
                                                                   {"macs", &macs_}}) {
    if (const Field* field = layout_.find(name))
      *number = {low_bits(field->width), ~low_bits(field->width), field->offset / 64, field->offset % 64};
  }
  has_further_fields_ = (sequence_.mask | block_.mask | bytes_.mask | macs_.mask) != 0;
  for (const auto& [name, keys] :
       {std::pair("reads", &reads_), {"writes", &writes_}, {"write_bytes", &write_bytes_}}) {
    if (const Field* field = layout_.find(name)) *keys = {*field, ~low_bits(field->width)};
  }
  for (std::size_t opcode = 0; opcode < opcodes.size(); ++opcode)
    engine_of_opcode_[opcode] = engine_number(graph.description, opcodes[opcode]);
  if (const Field* after = layout_.find("after")) after_ = *after;
  // A core with more keys than tags deadlocks before it renames the others, so they can share a number.
  Word most_tags = 0;
  for (const BlockNode& block : graph.blocks) {
    if (const auto tags = block.binding.find("tags"); tags != block.binding.end())
      most_tags = std::max(most_tags, tags->second);
  }
  if (most_tags != 0) last_key_ = static_cast<std::uint32_t>(most_tags);
}

Word Packer::fill_further(const Instruction& instruction, std::uint32_t block, std::uint64_t position,
                          Word* token) const {
  const bool is_matrix = engine_of(instruction.opcode) == EngineKind::cube;
  sequence_.fill(token, position);
  return fault_.fill(token, instruction.fault ? 1 : 0) | issue_time_.fill(token, instruction.issue_time) |
         block_.fill(token, block) | macs_.fill(token, is_matrix ? instruction.work : 0) |
         bytes_.fill(token,
                     is_matrix ? instruction.first_bytes + instruction.second_bytes : instruction.work);
}

void Packer::refuse(const Instruction& instruction, const std::uint32_t* operands) const {
  // Any field may be to blame that is narrower than one which holds every record.
  std::vector<std::string> narrow;
  for (const FeedField& wanted : vocabulary) {
    const Field* field = layout_.find(wanted.name);
    const bool is_keys = wanted.name == "reads" || wanted.name == "writes";
    if (field == nullptr || wanted.name == "id" || wanted.name == "sequence" || wanted.name == "after")
      continue;
    const std::uint32_t* end = operands + instruction.reads + instruction.writes;
    const auto key_bits =
        static_cast<unsigned>(operands == end ? 0 : std::bit_width(*std::max_element(operands, end)));
    const unsigned width = is_keys ? key_bits : wanted.width;
    if (field->width < width || field->count < wanted.count)
      narrow.push_back(fmt::format("{} ({}{} bits)", wanted.name,
                                   is_keys ? fmt::format("{} of ", wanted.count) : "", width));
  }
  throw Error(fmt::format("{}: the {} of sequence {} does not fit the payload {}; widen its {}", trace_name_,
                          name_of(instruction.opcode), instruction.sequence, layout_.name(),
                          fmt::join(narrow, " or ")));
}

}  // namespace gfsim::pto
