#include "traces/feed/chip/program.h"

#include <fmt/format.h>

#include "support/error.h"
#include "support/threads/pipeline.h"
#include "traces/feed/chip/ordering.h"
#include "traces/trace.h"

namespace gfsim::pto::chip {
namespace {

class ProgramBuilder {
 public:
  ProgramBuilder(const std::string& name, Target target) : table_(name, target) {
    program_.trace.name = name;
  }

  void add(std::span<const Record> records) {
    records_ += records.size();
    if (records_ > max_records)
      throw Error(program_.trace.name + ": a whole chip runs at most 268,435,456 records; shorten the trace");
    for (const Record& record : records) {
      if (draft_ == nullptr || draft_->block.index != record.block) {
        draft_ = &drafts_[record.block];
        draft_->block.index = record.block;
      }
      add(*draft_, record);
    }
  }

  Program finish(std::vector<std::string> notes) {
    program_.trace.notes = std::move(notes);
    program_.forms = std::move(table_.forms);
    program_.channels = std::move(table_.channels);
    for (auto& [index, draft] : drafts_) {
      if (draft.block.units == 0) draft.block.units = 1U << draft.unit;
      program_.blocks.push_back(std::move(draft.block));
    }
    count_opcodes();
    work_out_order(program_, table_.finder.footprints());
    return std::move(program_);
  }

 private:
  struct Draft {
    Block block;
    std::uint32_t unit = 1;  // of the last record, which one that does not tell goes with
    std::uint64_t next_sequence = 0;
    std::array<std::map<std::uint32_t, Scope>, unit_count + 1> scopes;
  };

  void add(Draft& draft, const Record& record) {
    Block& block = draft.block;
    const auto [form, address] =
        table_.find(record, draft.scopes[static_cast<std::size_t>(record.operation->unit)]);
    if (const Unit unit = table_.forms[form].unit; unit != Unit::absent) {
      draft.unit = static_cast<std::uint32_t>(unit) - 1;
      if (block.units == 0) {
        for (Step& earlier : block.steps) earlier.unit = draft.unit & 3U;
      }
      block.units |= 1U << draft.unit;
    }
    if (record.sequence != draft.next_sequence)
      block.sequence_jumps.emplace_back(block.steps.size(), record.sequence);
    draft.next_sequence = record.sequence + 1;
    block.steps.push_back(
        {form & 0x3fffffffU, draft.unit & 3U, static_cast<std::uint32_t>(record.line), address});
  }

  void count_opcodes() {
    for (const Form& form : program_.forms) {
      OpcodeUse& use = program_.trace.opcodes[static_cast<std::size_t>(form.opcode)];
      if (use.count == 0) use.first_line = form.first_line;
      use.count += form.uses;
      use.work += static_cast<double>(form.uses) * static_cast<double>(form.macs + form.global.bytes());
    }
  }

  Program program_;
  FormTable table_;
  std::map<std::uint32_t, Draft> drafts_;
  Draft* draft_ = nullptr;
  std::uint64_t records_ = 0;
};

}  // namespace

std::uint64_t Block::sequence_at(std::uint32_t position) const {
  const auto after =
      std::ranges::upper_bound(sequence_jumps, position, {}, [](const auto& jump) { return jump.first; });
  return after == sequence_jumps.begin() ? position : after[-1].second + (position - after[-1].first);
}

unsigned Block::peers(std::size_t unit, const Channel& channel) const {
  constexpr unsigned cube = 1, vectors = 6;
  return units & (channel.scope == Scope::vectors || unit == cube_unit ? vectors : cube);
}

Program Program::read(Reader& reader) {
  ProgramBuilder builder(reader.name(), reader.target().value_or(Target::a3));
  std::array<Batch, 4> batches;
  const auto read_batch = [&](std::size_t slot) { return reader.next(batches[slot]); };
  const auto add_batch = [&](std::size_t slot) {
    builder.add(batches[slot].records);
    batches[slot].storage.reset();
  };
  run_pipeline({.slots = batches.size(), .produce = read_batch, .stages = {add_batch}});
  return builder.finish(reader.notes());
}

Program Program::of(const Trace& trace) {
  ProgramBuilder builder(trace.name, Target::a3);
  for (const auto& [block, records] : trace.blocks) builder.add(records);
  return builder.finish(trace.notes);
}

std::string Program::describe(const Race& race) const {
  const auto name = [&](const Step& step) {
    const Form& form = forms[step.form];
    return fmt::format("the {} on line {} ({})", name_of(form.opcode), step.line,
                       spelling(form.actions[form.main_action].pipe));
  };
  return fmt::format(
      "{}:{}: race in block {}, {}: {} and {} touch the same bytes of {}, and no flag or barrier orders them",
      trace.name, race.second.line, race.block, spelling(unit_at(race.second.unit)), name(race.first),
      name(race.second), name_of(race.memory));
}

std::string Program::describe_endless_wait(const Block& block, std::uint32_t position) const {
  const Step& step = block.steps[position];
  const Form& form = forms[step.form];
  const auto wait = std::ranges::find_if(form.actions, [](const Action& action) {
    return action.role == Role::wait_flag || action.role == Role::wait_signal;
  });
  const Channel& channel = channels[wait->channel];
  using enum Channel::Kind;
  const std::string what =
      channel.kind == flag ? fmt::format("flag {} from {} to {}", channel.id, spelling(channel.first),
                                         spelling(channel.second))
      : channel.kind == signal
          ? fmt::format("signal {}", channel.id)
          : fmt::format("{} in queue {}", channel.kind == queue_room ? "room" : "a tile", channel.id);
  return fmt::format("{}:{}: deadlock in block {}, {}: the {} on line {} waits for {}, which never comes",
                     trace.name, step.line, block.index, spelling(unit_at(step.unit)), name_of(form.opcode),
                     step.line, what);
}

void Program::require_fit(const std::array<std::uint64_t, memory_count>& bytes) const {
  for (const Form& form : forms) {
    for (const Touch& touch : form.touches) {
      const std::uint64_t size = bytes[static_cast<std::size_t>(touch.memory)];
      // A host pointer says nothing about where the tile would lie.
      if (size == 0 || touch.end <= size || touch.region.range.first >> 32 != 0) continue;
      throw Error(fmt::format(
          "{}:{}: a tile of this {} does not fit its memory: it ends at byte {} of {}, which holds {} bytes",
          trace.name, form.first_line, name_of(form.opcode), touch.end, name_of(touch.memory), size));
    }
  }
}

}  // namespace gfsim::pto::chip
