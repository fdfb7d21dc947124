#include "topologies/davinci/reference/cycle_dump.h"

#include <algorithm>
#include <queue>
#include <utility>

#include "support/io/text_pipe.h"
#include "traces/feed/packer.h"

namespace gfsim::davinci {
namespace {

constexpr auto dumped_stages =
    std::to_array<std::string_view>({"alloc", "rename", "dispatch", "issue", "start", "complete", "retire"});

constexpr std::uint64_t no_tag = ~std::uint64_t{0};

// Writes one core's lines, a cycle's allocations at a time.
class CoreDump {
 public:
  CoreDump(const Outline& outline, pto::Semantics semantics, std::span<const pto::Record> records,
           std::span<const gfsim::Executed> executed, std::span<const std::uint32_t> written_tags)
      : outline_(outline),
        records_(records),
        executed_(executed),
        written_tags_(written_tags),
        flow_(semantics, 1) {}

  bool done() const { return position_ == executed_.size(); }
  Time next_alloc() const { return executed_[position_].stamps[0]; }

  void write_cycle(std::uint64_t& line_number, TextPipe& text) {
    lines_.clear();
    tags_.clear();
    for (const Time cycle = next_alloc(); !done() && next_alloc() == cycle; ++position_) {
      lines_.push_back({executed_[position_].sequence, position_, tags_.size()});
      add_tags(records_[position_]);
    }
    std::ranges::sort(lines_);
    for (const Line& line : lines_) write_line(line_number++, line, text);
  }

 private:
  struct Line {
    std::uint64_t sequence;
    std::size_t position, first_tag;
    auto operator<=>(const Line&) const = default;
  };

  // One for each input, and two for each output: its own and the one that it displaces. Rename is in program
  // order, so a read has the tag that its key was last given.
  void add_tags(const pto::Record& record) {
    const pto::Operation& operation = *record.operation;
    const pto::Flow& flow = flow_.next(record);
    const auto read = std::span(flow.read_tiles).first(flow.reads);
    for (const pto::Tile* tile : operation.inputs) {
      const auto at = static_cast<std::size_t>(std::ranges::find(read, tile) - read.begin());
      tags_.push_back(at < read.size() ? tag_of(flow.read_keys[at]) : no_tag);
    }
    const std::size_t first = tags_.size();
    tags_.resize(first + 2 * operation.outputs.size(), no_tag);
    for (std::size_t write = 0; write < flow.writes && tags_used_ < written_tags_.size(); ++write) {
      const std::uint64_t tag = written_tags_[tags_used_++];
      const std::uint64_t displaced = std::exchange(tag_of(flow.write_keys[write]), tag);
      for (std::size_t i = 0; i < operation.outputs.size(); ++i) {
        if (operation.outputs[i] != flow.write_tiles[write] || tags_[first + 2 * i] != no_tag) continue;
        tags_[first + 2 * i] = tag;
        tags_[first + 2 * i + 1] = displaced;
        break;
      }
    }
  }

  void write_line(std::uint64_t number, const Line& line, TextPipe& text) {
    static constexpr auto engines = std::to_array<std::string_view>({"SCALAR", "VEC", "CUBE", "TMA"});
    const pto::Operation& operation = *records_[line.position].operation;
    const gfsim::Executed& at = executed_[line.position];
    text.put("retire_index=", number, " opcode=", pto::name_of(at.opcode),
             " engine=", engines[static_cast<std::size_t>(pto::engine_of(at.opcode))],
             " block_idx=", records_.front().block, " sequence_id=", at.sequence, " rob_id=", line.position,
             " engine_id=", outline_.lanes[at.lane].number);
    text.put(" src_ready=1 runtime_latency=0 alloc_cycle=", at.stamps[0], " rename_cycle=", at.stamps[1],
             " dispatch_cycle=", at.stamps[2], " issue_cycle=", at.stamps[3],
             " engine_pop_cycle=", at.stamps[4], " engine_complete_cycle=", at.stamps[5],
             " retire_cycle=", at.stamps[6]);
    text.put(" input_regs=", operation.inputs.size(), " scalar_inputs=", operation.scalars.size(),
             " output_regs=", operation.outputs.size());
    write_operands(operation, tags_.data() + line.first_tag, text);
    text.put("\n");
  }

  void write_operands(const pto::Operation& operation, const std::uint64_t* tag, TextPipe& text) {
    for (std::size_t i = 0; i < operation.inputs.size(); ++i, ++tag)
      text.put(" in", i, "=0x", Hex{operation.inputs[i]->address}, " in", i, "_tag=", *tag);
    for (std::size_t i = 0; i < operation.outputs.size(); ++i, tag += 2) {
      text.put(" out", i, "=0x", Hex{operation.outputs[i]->address}, " out", i, "_tag=", tag[0], " out", i,
               "_prev_tag=", tag[1]);
    }
    for (std::size_t i = 0; i < operation.scalars.size(); ++i) {
      // A value must stay one word of one line.
      word_ = operation.scalars[i].value;
      std::ranges::replace_if(word_, [](unsigned char c) { return c <= ' '; }, '_');
      text.put(" scalar", i, "=", word_);
    }
  }

  std::uint64_t& tag_of(std::uint32_t key) {
    if (key >= tag_of_key_.size()) tag_of_key_.resize(std::size_t{key} + 1, no_tag);
    return tag_of_key_[key];
  }

  const Outline& outline_;
  std::span<const pto::Record> records_;
  std::span<const gfsim::Executed> executed_;
  std::span<const std::uint32_t> written_tags_;
  pto::DataFlow flow_;
  std::vector<std::uint64_t> tag_of_key_;
  std::size_t position_ = 0, tags_used_ = 0;
  std::vector<Line> lines_;          // of the cycle being written
  std::vector<std::uint64_t> tags_;  // of those lines
  std::string word_;
};

}  // namespace

CycleDump::CycleDump(FrozenGraph graph) : graph_(std::move(graph)), outline_(*graph_) {
  if (!std::ranges::equal(outline_.stages, dumped_stages, {}, &Outline::Stage::name) ||
      !graph_->description.cores.empty())
    throw Error(
        "--dump-cycles is the reference's format for a DavinciOO core; for this machine, use "
        "--timestamps-out");
}

void CycleDump::observe(gfsim::RunOptions& options) {
  const std::size_t renamed = outline_.stages[1].queues.at(0);
  options.listeners.push_back(&timeline_);
  options.observe([this, renamed, writes = Field(graph_->layout_of(renamed).at("writes"))](
                      std::uint32_t block, Machine& machine) {
    machine.watch(renamed, Transfer::push, [writes, &tags = written_tags_[block]](Time, const Word* token) {
      for (std::size_t i = 0; i < writes.count && writes.get(token, i) != 0; ++i)
        tags.push_back(static_cast<std::uint32_t>((writes.get(token, i) & low_bits(writes.width - 1)) - 1));
    });
  });
}

void CycleDump::write(const pto::Trace& trace, TextSink& out) const {
  using Next = std::pair<Time, std::size_t>;
  std::vector<CoreDump> cores;
  std::priority_queue<Next, std::vector<Next>, std::greater<>> order;
  const auto await = [&](std::size_t core) {
    if (!cores[core].done()) order.emplace(cores[core].next_alloc(), core);
  };
  for (const auto& [block, executed] : timeline_.cores) {
    cores.emplace_back(outline_, pto::FlowRequest(*graph_).semantics, trace.blocks.at(block), executed,
                       written_tags_.at(block));
    await(cores.size() - 1);
  }
  TextPipe text(out);
  for (std::uint64_t line_number = 0; !order.empty();) {
    const std::size_t core = order.top().second;
    order.pop();
    cores[core].write_cycle(line_number, text);
    await(core);
  }
  text.finish();
}

}  // namespace gfsim::davinci
