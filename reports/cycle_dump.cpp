#include "reports/cycle_dump.h"

#include <fmt/compile.h>

#include <algorithm>
#include <queue>
#include <tuple>
#include <utility>

#include "topologies/davinci/payload.h"
#include "topologies/davinci/topology.h"

namespace gfsim {
namespace {

using davinci::Stage;

constexpr std::uint64_t no_tag = ~std::uint64_t{0};

// Writes one core's lines. Rename is in program order, so a read has the tag that its key was last given.
class CoreDump {
 public:
  CoreDump(const davinci::Config& config, std::span<const pto::Record> records,
           std::span<const davinci::Executed> executed, std::span<const std::uint32_t> written_tags)
      : records_(records), executed_(executed), written_tags_(written_tags), flow_(config.semantics(), 1) {}

  bool done() const { return index_ == executed_.size(); }
  Time next_alloc() const { return executed_[index_][Stage::alloc]; }

  std::uint64_t next_sequence() const { return executed_[index_].sequence; }

  void write_next(fmt::memory_buffer& line) {
    static constexpr auto engines = std::to_array<std::string_view>({"SCALAR", "VEC", "CUBE", "TMA"});
    const pto::Record& record = records_[index_];
    const pto::Operation& operation = *record.operation;
    const davinci::Executed& at = executed_[index_];
    fmt::format_to(fmt::appender(line),
                   FMT_COMPILE("opcode={} engine={} block_idx={} sequence_id={} rob_id={} engine_id={} "
                               "src_ready=1 runtime_latency=0 "),
                   pto::name_of(at.opcode), engines[static_cast<std::size_t>(pto::engine_of(at.opcode))],
                   record.block, at.sequence, index_, at.lane);
    fmt::format_to(
        fmt::appender(line),
        FMT_COMPILE("alloc_cycle={} rename_cycle={} dispatch_cycle={} issue_cycle={} engine_pop_cycle={} "
                    "engine_complete_cycle={} retire_cycle={} input_regs={} scalar_inputs={} output_regs={}"),
        at[Stage::alloc], at[Stage::rename], at[Stage::dispatch], at[Stage::issue], at[Stage::start],
        at[Stage::complete], at[Stage::retire], operation.inputs.size(), operation.scalars.size(),
        operation.outputs.size());
    write_operands(record, line);
    line.push_back('\n');
    ++index_;
  }

 private:
  void write_operands(const pto::Record& record, fmt::memory_buffer& line) {
    const pto::Operation& operation = *record.operation;
    const pto::Flow& flow = flow_.next(record);
    for (std::size_t i = 0, read = 0; i < operation.inputs.size(); ++i) {
      const std::uint64_t tag = (flow.keyed_inputs >> i & 1) != 0 ? tag_of(flow.read_keys[read++]) : no_tag;
      fmt::format_to(fmt::appender(line), FMT_COMPILE(" in{}=0x{:x} in{}_tag={}"), i,
                     operation.inputs[i]->address, i, tag);
    }
    for (std::size_t i = 0, write = 0; i < operation.outputs.size(); ++i) {
      std::uint64_t tag = no_tag, displaced = no_tag;
      if ((flow.keyed_outputs >> i & 1) != 0 && tags_used_ < written_tags_.size()) {
        tag = written_tags_[tags_used_++];
        displaced = std::exchange(tag_of(flow.write_keys[write++]), tag);
      }
      fmt::format_to(fmt::appender(line), FMT_COMPILE(" out{}=0x{:x} out{}_tag={} out{}_prev_tag={}"), i,
                     operation.outputs[i]->address, i, tag, i, displaced);
    }
    for (std::size_t i = 0; i < operation.scalars.size(); ++i) {
      fmt::format_to(fmt::appender(line), FMT_COMPILE(" scalar{}="), i);
      // A value must stay one word of one line.
      for (const char c : operation.scalars[i].value)
        line.push_back(static_cast<unsigned char>(c) <= ' ' ? '_' : c);
    }
  }

  std::uint64_t& tag_of(std::uint32_t key) {
    if (key >= tag_of_key_.size()) tag_of_key_.resize(std::size_t{key} + 1, no_tag);
    return tag_of_key_[key];
  }

  std::span<const pto::Record> records_;
  std::span<const davinci::Executed> executed_;
  std::span<const std::uint32_t> written_tags_;
  pto::DataFlow flow_;
  std::vector<std::uint64_t> tag_of_key_;
  std::size_t index_ = 0, tags_used_ = 0;
};

}  // namespace

void CycleDump::observe(davinci::RunOptions& options) {
  options.on_core = [this, earlier = options.on_core](std::uint32_t block, Machine& machine) {
    if (earlier) earlier(block, machine);
    const Field writes = davinci::PtoInst(config_).writes;
    machine.watch(davinci::Landmarks(machine.graph(), config_).renamed, Transfer::push,
                  [writes, &tags = written_tags_[block]](Time, const Word* token) {
                    for (std::size_t i = 0; i < writes.count && writes.get(token, i) != 0; ++i) {
                      tags.push_back(static_cast<std::uint32_t>(
                          (writes.get(token, i) & low_bits(writes.width - 1)) - 1));
                    }
                  });
  };
}

void CycleDump::write(const davinci::Timeline& timeline, TextSink& out) const {
  using Next = std::pair<Time, std::size_t>;
  std::vector<CoreDump> cores;
  std::priority_queue<Next, std::vector<Next>, std::greater<>> order;
  for (const auto& [block, executed] : timeline.cores) {
    cores.emplace_back(config_, trace_.blocks.at(block), executed, written_tags_.at(block));
    order.emplace(cores.back().next_alloc(), cores.size() - 1);
  }
  fmt::memory_buffer text;
  std::vector<std::tuple<std::uint64_t, std::size_t, std::size_t>>
      lines;  // sequence, start and end in `text`
  for (std::uint64_t line_number = 0; !order.empty(); text.clear(), lines.clear()) {
    const auto [cycle, position] = order.top();
    order.pop();
    CoreDump& core = cores[position];
    while (!core.done() && core.next_alloc() == cycle) {
      auto& line = lines.emplace_back(core.next_sequence(), text.size(), 0);
      core.write_next(text);
      std::get<2>(line) = text.size();
    }
    if (!core.done()) order.emplace(core.next_alloc(), position);
    std::ranges::sort(lines);
    for (const auto& [sequence, start, end] : lines) {
      out.write(fmt::format(FMT_COMPILE("retire_index={} "), line_number++));
      out.write({text.data() + start, end - start});
    }
  }
}

}  // namespace gfsim
