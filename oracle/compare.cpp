#include "oracle/compare.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "oracle/values.h"

namespace gfsim::oracle {
namespace {

using Values = std::vector<std::uint64_t>;

std::uint64_t count_differences(const auto& a, const auto& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), std::uint64_t{0}, std::plus(),
                            std::not_equal_to());
}

// One core's true data flow, and the values that it gives.
struct ProgramOrder {
  ProgramOrder(const Subject& subject, std::uint32_t block)
      : block(block),
        records(subject.trace->blocks.at(block)),
        producers(records, pto::Semantics::standard, subject.horizon),
        values(replay_values(subject, records, producers, PlacedRows(records.size()))) {}

  std::uint32_t block;
  std::span<const pto::Record> records;
  pto::Producers producers;
  Values values;
};

// The positions that both streams have, in the order in which `rows` takes them through a stage.
std::vector<std::uint32_t> order_of(std::size_t stage, const PlacedRows& rows, const PlacedRows& others) {
  std::vector<std::uint32_t> order;
  for (std::uint32_t i = 0; i < rows.size(); ++i)
    if (rows[i] != nullptr && others[i] != nullptr) order.push_back(i);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return rows[i]->stamps[stage]; });
  return order;
}

struct Side {
  Side(const Subject& subject, const ExpectedIds& ids, const Observations& seen,
       const Placement* guide = nullptr)
      : subject(subject),
        seen(seen),
        placement(place(subject, ids, seen, guide)),
        totals{seen.name, seen.rows.size(), seen.span(subject)} {}

  bool started_early(const ProgramOrder& core, const PlacedRows& rows, std::size_t position) const {
    return std::ranges::any_of(core.producers.of(position), [&](std::uint32_t producer) {
      return started_before(subject, rows[position], rows[producer]);
    });
  }

  // Adds the core's faults to the totals.
  Values replay(const ProgramOrder& core) {
    const PlacedRows& rows = placement.cores.at(core.block);
    std::uint64_t early_starts = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) early_starts += started_early(core, rows, i) ? 1 : 0;
    if (early_starts == 0) return core.values;
    Values values = replay_values(subject, core.records, core.producers, rows);
    totals.early_starts += early_starts;
    totals.wrong_values += count_differences(values, core.values);
    return values;
  }

  std::vector<std::uint64_t> opcode_counts() const {
    std::vector<std::uint64_t> counts(pto::opcodes.size());
    for (const Observation& row : seen.rows) ++counts[static_cast<std::size_t>(row.opcode)];
    return counts;
  }

  const Subject& subject;
  const Observations& seen;
  Placement placement;
  StreamTotals totals;
};

// Keeps the earliest divergence: later ones are mostly its consequences.
class FirstDivergence {
 public:
  explicit FirstDivergence(const Subject& subject) : subject_(subject) {}

  void offer(Time cycle, const Observation& row, std::optional<std::uint32_t> position, std::size_t stage,
             std::string_view field, std::array<ComparedValue, 2> values) {
    const auto rank = std::tuple(cycle, row.block, position.value_or(UINT32_MAX), stage);
    if (first_ && rank >= rank_) return;
    rank_ = rank;
    first_ = {cycle,
              row.block,
              row.sequence,
              std::nullopt,
              subject_.outline->stages[stage].name,
              std::string(field),
              std::move(values)};
    if (!position || subject_.trace == nullptr) return;
    const pto::Record& record = subject_.trace->blocks.at(row.block)[*position];
    first_->record = {*position, record.operation->opcode, record.line};
  }

  std::optional<Divergence> with_producers(pto::Semantics semantics, const std::vector<const Side*>& sides) {
    if (!first_ || !first_->record) return first_;
    const std::vector<pto::Record>& records = subject_.trace->blocks.at(first_->block);
    const pto::Producers producers(records, semantics, subject_.horizon);
    for (const std::uint32_t position : producers.of(first_->record->position)) {
      ProducerTimes producer{position, records[position].sequence, records[position].operation->opcode};
      for (std::size_t side = 0; side < sides.size(); ++side) {
        const Observation* row = sides[side]->placement.cores.at(first_->block)[position];
        const Time complete = row != nullptr ? row->stamps[subject_.complete_stage()] : never;
        if (complete != never) producer.complete[side] = complete;
      }
      first_->producers.push_back(producer);
    }
    return first_;
  }

 private:
  const Subject& subject_;
  std::optional<Divergence> first_;
  std::tuple<Time, std::uint32_t, std::uint32_t, std::size_t> rank_;
};

class Comparator {
 public:
  Comparator(const Subject& subject, const Observations& ours, const Observations& theirs)
      : subject_(subject),
        ids_(expected_ids(subject, ours)),
        ours_(subject, ids_, ours),
        theirs_(subject, ids_, theirs, &ours_.placement),
        first_(subject),
        lane_stage_(subject.outline->stage_named("dispatch").value_or(subject.start_stage())) {}

  Comparison run() {
    for (const auto& [block, ids] : ids_) compare_core(block);
    for (const Observation* row : ours_.placement.surplus) note_unpaired(row, nullptr, std::nullopt);
    for (const Observation* row : theirs_.placement.surplus) note_unpaired(nullptr, row, std::nullopt);
    compare_totals();
    Comparison result{.sides = {ours_.totals, theirs_.totals},
                      .of_trace = subject_.trace != nullptr,
                      .has_values = subject_.has_values()};
    for (const Check& check : {totals_, instructions_, opcode_counts_, opcodes_, engines_, lanes_, stamps_,
                               completion_, retirement_, values_})
      if (check.compared > 0) result.checks.push_back(check);
    result.first = first_.with_producers(subject_.semantics, {&ours_, &theirs_});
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
    // A run may go on after its last stamp, which no row shows.
    const Time closing = subject_.cycles - std::min(subject_.cycles, ours_.totals.cycles);
    for (Side* side : {&ours_, &theirs_}) {
      side->totals.records = side->seen.stated_records.value_or(side->totals.records);
      side->totals.cycles = side->seen.stated_cycles.value_or(side->totals.cycles + closing);
    }
    differs(totals_, ours_.totals.records != theirs_.totals.records);
    differs(totals_, ours_.totals.cycles != theirs_.totals.cycles);
    if (!both(&Observations::has_opcodes)) return;
    const auto ours = ours_.opcode_counts(), theirs = theirs_.opcode_counts();
    for (std::size_t i = 0; i < ours.size(); ++i)
      if (ours[i] + theirs[i] > 0) differs(opcode_counts_, ours[i] != theirs[i]);
  }

  void compare_core(std::uint32_t block) {
    const PlacedRows &ours = ours_.placement.cores.at(block), &theirs = theirs_.placement.cores.at(block);
    for (std::uint32_t i = 0; i < ours.size(); ++i) {
      if (ours[i] != nullptr && theirs[i] != nullptr)
        compare_rows(*ours[i], *theirs[i], i);
      else
        note_unpaired(ours[i], theirs[i], i);
    }
    const auto compare_order = [&](Check& check, std::size_t stage) {
      tally(check, order_of(stage, ours, theirs), order_of(stage, theirs, ours));
    };
    if (subject_.outline->executing) compare_order(completion_, subject_.complete_stage());
    compare_order(retirement_, subject_.last_stage());
    if (!subject_.has_values()) return;
    const ProgramOrder core(subject_, block);
    tally(values_, ours_.replay(core), theirs_.replay(core));
  }

  void note_unpaired(const Observation* ours, const Observation* theirs,
                     std::optional<std::uint32_t> position) {
    differs(instructions_, true);
    const auto presence = [](const Observation* row) { return row != nullptr ? "present" : "absent"; };
    if (const Observation* row = ours != nullptr ? ours : theirs)
      first_.offer(row->stamps[0], *row, position, 0, "instruction", {presence(ours), presence(theirs)});
  }

  void compare_rows(const Observation& ours, const Observation& theirs, std::uint32_t position) {
    const auto offer = [&](std::size_t stage, std::string_view field, ComparedValue our,
                           ComparedValue their) {
      first_.offer(std::min(ours.stamps[stage], theirs.stamps[stage]), ours, position, stage, field,
                   {std::move(our), std::move(their)});
    };
    const auto unless = [](std::uint64_t none, std::uint64_t number) {
      return number == none ? ComparedValue("none") : number;
    };
    const auto kind = [&](const Observation& row) {
      return row.kind == no_lane ? "none" : subject_.outline->kinds[row.kind];
    };
    differs(instructions_, false);
    if (both(&Observations::has_opcodes) && differs(opcodes_, ours.opcode != theirs.opcode))
      offer(0, "opcode", std::string(name_of(ours.opcode)), std::string(name_of(theirs.opcode)));
    if (both(&Observations::has_engines) && differs(engines_, ours.kind != theirs.kind))
      offer(lane_stage_, "engine", kind(ours), kind(theirs));
    for (std::size_t stage = 0; stage < subject_.stages(); ++stage)
      if (differs(stamps_, ours.stamps[stage] != theirs.stamps[stage]))
        offer(stage, "cycle", unless(never, ours.stamps[stage]), unless(never, theirs.stamps[stage]));
    if (both(&Observations::has_lanes) && differs(lanes_, ours.lane != theirs.lane))
      offer(lane_stage_, "lane", unless(no_lane, ours.lane), unless(no_lane, theirs.lane));
  }

  const Subject& subject_;
  ExpectedIds ids_;
  Side ours_, theirs_;
  FirstDivergence first_;
  std::size_t lane_stage_;  // in which a token's lane shows
  Check totals_{"totals"}, instructions_{subject_.trace != nullptr ? "instructions" : "tokens"},
      opcode_counts_{"opcode counts"}, opcodes_{"opcodes"}, engines_{"engines"}, lanes_{"lanes"},
      stamps_{"timestamps"}, completion_{"completion order"}, retirement_{"retirement order"},
      values_{"architectural values"};
};

}  // namespace

bool Comparison::matches() const {
  return std::ranges::all_of(checks, [](const Check& check) { return check.differences == 0; });
}

Comparison compare(const Subject& subject, const Observations& ours, const Observations& theirs) {
  return Comparator(subject, ours, theirs).run();
}

Comparison check_values(const Subject& subject, const Observations& ours) {
  const ExpectedIds ids = expected_ids(subject, ours);
  Side side(subject, ids, ours);
  side.totals.cycles = std::max(side.totals.cycles, subject.cycles);
  FirstDivergence first(subject);
  Check values{"architectural values"};
  for (const auto& [block, rows] : side.placement.cores) {
    const ProgramOrder core(subject, block);
    const Values seen = side.replay(core);
    const std::size_t start = subject.start_stage();
    for (std::uint32_t i = 0; i < rows.size() && side.totals.early_starts > 0; ++i)
      if (side.started_early(core, rows, i))
        first.offer(rows[i]->stamps[start], *rows[i], i, start, "value",
                    {fmt::format("{:#018x}", seen[i]), fmt::format("{:#018x}", core.values[i])});
    values.compared += rows.size();
  }
  values.differences = side.totals.wrong_values;
  return {.sides = {side.totals, {"program order", values.compared}},
          .values_only = true,
          .checks = {values},
          .first = first.with_producers(pto::Semantics::standard, {&side})};
}

}  // namespace gfsim::oracle
