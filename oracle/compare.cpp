#include "oracle/compare.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "oracle/values.h"

namespace gfsim::oracle {
namespace {

using davinci::Stage;
using Values = std::vector<std::uint64_t>;

pto::Producers producers_in(const pto::Trace& trace, std::uint32_t block, const davinci::Config& config,
                            pto::Semantics semantics) {
  return {trace.blocks.at(block), semantics, static_cast<std::uint32_t>(config[davinci::Key::rob_entries])};
}

std::uint64_t count_differences(const auto& a, const auto& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), std::uint64_t{0}, std::plus(),
                            std::not_equal_to());
}

bool started_early(const pto::Producers& producers, const PlacedRows& rows, std::size_t position) {
  return std::ranges::any_of(producers.of(position), [&](std::uint32_t producer) {
    return started_before(rows[position], rows[producer]);
  });
}

// The positions that both streams have, in the order in which `rows` takes them through a stage.
std::vector<std::uint32_t> order_of(Stage stage, const PlacedRows& rows, const PlacedRows& others) {
  std::vector<std::uint32_t> order;
  for (std::uint32_t i = 0; i < rows.size(); ++i)
    if (rows[i] != nullptr && others[i] != nullptr) order.push_back(i);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return rows[i]->instruction[stage]; });
  return order;
}

struct Side {
  Side(const pto::Trace& trace, const Observations& seen, const Placement* guide = nullptr)
      : seen(seen), placement(place(trace, seen, guide)), totals{seen.name, seen.rows.size()} {
    for (const Observation& row : seen.rows)
      totals.cycles = std::max(totals.cycles, row.instruction[Stage::retire] + 1);
  }

  // Adds the core's faults to the totals.
  Values replay(std::span<const pto::Record> records, const pto::Producers& producers, const Values& right) {
    const PlacedRows& rows = placement.cores.at(records.front().block);
    std::uint64_t early_starts = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) early_starts += started_early(producers, rows, i) ? 1 : 0;
    if (early_starts == 0) return right;
    Values values = replay_values(records, producers, rows);
    totals.early_starts += early_starts;
    totals.wrong_values += count_differences(values, right);
    return values;
  }

  std::vector<std::uint64_t> opcode_counts() const {
    std::vector<std::uint64_t> counts(pto::opcodes.size());
    for (const Observation& row : seen.rows) ++counts[static_cast<std::size_t>(row.instruction.opcode)];
    return counts;
  }

  const Observations& seen;
  Placement placement;
  StreamTotals totals;
};

// Keeps the earliest divergence: later ones are mostly its consequences.
class FirstDivergence {
 public:
  explicit FirstDivergence(const pto::Trace& trace) : trace_(trace) {}

  void offer(Time cycle, const Observation& row, std::optional<std::uint32_t> position, Stage stage,
             std::string_view field, std::array<ComparedValue, 2> values) {
    const auto rank = std::tuple(cycle, row.block, position.value_or(UINT32_MAX), stage);
    if (first_ && rank >= rank_) return;
    rank_ = rank;
    first_ = {cycle,
              row.block,
              row.instruction.sequence,
              std::nullopt,
              std::string(davinci::stage_names[static_cast<std::size_t>(stage)]),
              std::string(field),
              std::move(values)};
    if (!position) return;
    const pto::Record& record = trace_.blocks.at(row.block)[*position];
    first_->record = {*position, record.operation->opcode, record.line};
  }

  std::optional<Divergence> with_producers(const davinci::Config& config, pto::Semantics semantics,
                                           const std::vector<const Side*>& sides) {
    if (!first_ || !first_->record) return first_;
    const pto::Producers producers = producers_in(trace_, first_->block, config, semantics);
    for (const std::uint32_t position : producers.of(first_->record->position)) {
      const pto::Record& record = trace_.blocks.at(first_->block)[position];
      ProducerTimes producer{position, record.sequence, record.operation->opcode};
      for (std::size_t side = 0; side < sides.size(); ++side)
        if (const Observation* row = sides[side]->placement.cores.at(first_->block)[position])
          producer.complete[side] = row->instruction[Stage::complete];
      first_->producers.push_back(producer);
    }
    return first_;
  }

 private:
  const pto::Trace& trace_;
  std::optional<Divergence> first_;
  std::tuple<Time, std::uint32_t, std::uint32_t, Stage> rank_;
};

class Comparator {
 public:
  Comparator(const pto::Trace& trace, const davinci::Config& config, const Observations& ours,
             const Observations& theirs)
      : trace_(trace),
        config_(config),
        ours_(trace, ours),
        theirs_(trace, theirs, &ours_.placement),
        first_(trace) {}

  Comparison run() {
    for (const auto& [block, records] : trace_.blocks) compare_core(block, records);
    for (const Observation* row : ours_.placement.surplus) note_unpaired(row, nullptr, std::nullopt);
    for (const Observation* row : theirs_.placement.surplus) note_unpaired(nullptr, row, std::nullopt);
    compare_totals();
    Comparison result{{ours_.totals, theirs_.totals}};
    for (const Check& check : {totals_, instructions_, opcode_counts_, opcodes_, engines_, lanes_, stamps_,
                               completion_, retirement_, values_})
      if (check.compared > 0) result.checks.push_back(check);
    result.first = first_.with_producers(config_, config_.semantics(), {&ours_, &theirs_});
    return result;
  }

 private:
  static bool differs(Check& check, bool different) {
    ++check.compared;
    check.differences += different ? 1 : 0;
    return different;
  }
  static void tally(Check& check, const auto& ours, const auto& theirs) {
    check.compared += ours.size();
    check.differences += count_differences(ours, theirs);
  }
  bool both(bool Observations::* has) const { return ours_.seen.*has && theirs_.seen.*has; }

  void compare_totals() {
    for (StreamTotals* totals : {&ours_.totals, &theirs_.totals}) {
      const Observations& seen = totals == &ours_.totals ? ours_.seen : theirs_.seen;
      totals->records = seen.stated_records.value_or(totals->records);
      totals->cycles = seen.stated_cycles.value_or(totals->cycles);
    }
    differs(totals_, ours_.totals.records != theirs_.totals.records);
    differs(totals_, ours_.totals.cycles != theirs_.totals.cycles);
    if (!both(&Observations::has_opcodes)) return;
    const auto ours = ours_.opcode_counts(), theirs = theirs_.opcode_counts();
    for (std::size_t i = 0; i < ours.size(); ++i)
      if (ours[i] + theirs[i] > 0) differs(opcode_counts_, ours[i] != theirs[i]);
  }

  void compare_core(std::uint32_t block, std::span<const pto::Record> records) {
    const PlacedRows &ours = ours_.placement.cores.at(block), &theirs = theirs_.placement.cores.at(block);
    for (std::uint32_t i = 0; i < records.size(); ++i) {
      if (ours[i] != nullptr && theirs[i] != nullptr)
        compare_rows(*ours[i], *theirs[i], i);
      else
        note_unpaired(ours[i], theirs[i], i);
    }
    tally(completion_, order_of(Stage::complete, ours, theirs), order_of(Stage::complete, theirs, ours));
    tally(retirement_, order_of(Stage::retire, ours, theirs), order_of(Stage::retire, theirs, ours));
    const pto::Producers producers = producers_in(trace_, block, config_, pto::Semantics::standard);
    const Values right = values_in_program_order(records, producers);
    tally(values_, ours_.replay(records, producers, right), theirs_.replay(records, producers, right));
  }

  void note_unpaired(const Observation* ours, const Observation* theirs,
                     std::optional<std::uint32_t> position) {
    differs(instructions_, true);
    const auto presence = [](const Observation* row) { return row != nullptr ? "present" : "absent"; };
    if (const Observation* row = ours != nullptr ? ours : theirs)
      first_.offer(row->instruction[Stage::alloc], *row, position, Stage::alloc, "instruction",
                   {presence(ours), presence(theirs)});
  }

  void compare_rows(const Observation& ours, const Observation& theirs, std::uint32_t position) {
    const davinci::Executed &a = ours.instruction, &b = theirs.instruction;
    const auto offer = [&](Stage stage, std::string_view field, ComparedValue our, ComparedValue their) {
      first_.offer(std::min(a[stage], b[stage]), ours, position, stage, field,
                   {std::move(our), std::move(their)});
    };
    differs(instructions_, false);
    if (both(&Observations::has_opcodes) && differs(opcodes_, a.opcode != b.opcode))
      offer(Stage::alloc, "opcode", std::string(name_of(a.opcode)), std::string(name_of(b.opcode)));
    if (both(&Observations::has_engines) && differs(engines_, ours.engine != theirs.engine))
      offer(Stage::dispatch, "engine", std::string(name_of(ours.engine)),
            std::string(name_of(theirs.engine)));
    for (std::size_t stage = 0; stage < a.stamps.size(); ++stage)
      if (differs(stamps_, a.stamps[stage] != b.stamps[stage]))
        offer(static_cast<Stage>(stage), "cycle", a.stamps[stage], b.stamps[stage]);
    if (both(&Observations::has_lanes) && differs(lanes_, a.lane != b.lane))
      offer(Stage::dispatch, "lane", std::uint64_t{a.lane}, std::uint64_t{b.lane});
  }

  const pto::Trace& trace_;
  const davinci::Config& config_;
  Side ours_, theirs_;
  FirstDivergence first_;
  Check totals_{"totals"}, instructions_{"instructions"}, opcode_counts_{"opcode counts"},
      opcodes_{"opcodes"}, engines_{"engines"}, lanes_{"lanes"}, stamps_{"timestamps"},
      completion_{"completion order"}, retirement_{"retirement order"}, values_{"architectural values"};
};

}  // namespace

bool Comparison::matches() const {
  return std::ranges::all_of(checks, [](const Check& check) { return check.differences == 0; });
}

Comparison compare(const pto::Trace& trace, const davinci::Config& config, const Observations& ours,
                   const Observations& theirs) {
  return Comparator(trace, config, ours, theirs).run();
}

Comparison check_values(const pto::Trace& trace, const davinci::Config& config, const Observations& ours) {
  Side side(trace, ours);
  FirstDivergence first(trace);
  Check values{"architectural values"};
  for (const auto& [block, records] : trace.blocks) {
    const pto::Producers producers = producers_in(trace, block, config, pto::Semantics::standard);
    const Values right = values_in_program_order(records, producers),
                 seen = side.replay(records, producers, right);
    const PlacedRows& rows = side.placement.cores.at(block);
    for (std::uint32_t i = 0; i < records.size() && side.totals.early_starts > 0; ++i)
      if (started_early(producers, rows, i))
        first.offer(rows[i]->instruction[Stage::start], *rows[i], i, Stage::start, "value",
                    {fmt::format("{:#018x}", seen[i]), fmt::format("{:#018x}", right[i])});
    values.compared += records.size();
  }
  values.differences = side.totals.wrong_values;
  return {{side.totals, {"program order", values.compared}},
          true,
          {values},
          first.with_producers(config, pto::Semantics::standard, {&side})};
}

}  // namespace gfsim::oracle
