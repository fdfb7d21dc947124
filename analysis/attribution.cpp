#include "analysis/attribution.h"

#include <algorithm>
#include <deque>
#include <numeric>
#include <utility>

#include "analysis/causes.h"

namespace gfsim::analysis {
namespace {

// Walks back in time. A wait for something full takes no time itself: the path goes on through the tokens
// that free it. It is charged with those of their cycles in which the work behind it could have run.
class Attribution {
 public:
  Attribution(const EventChain& chain, const RecordedRun& run)
      : chain_(chain),
        run_(run),
        outline_(run.outline()),
        table_(run.result),
        lane_of_gauge_(run.result.graph->gauges.size(), no_lane) {
    for (std::size_t lane = 0; lane < outline_.lanes.size(); ++lane) {
      const Outline::Lane& own = outline_.lanes[lane];
      lane_of_gauge_[own.gauge] = static_cast<std::uint16_t>(lane);
      lanes_of_kind_[{own.kind, own.core}].push_back(lane);
    }
  }

  CriticalPath walk() {
    if (chain_.cycles == 0) return {};
    const auto& links = chain_.links;
    if (!links.empty()) focus_on(links[0].token);
    path_.core = core_;
    // A run lasts one tick longer than its last event.
    add(links.empty() ? 0 : links[0].time, chain_.cycles, table_.of_wait({}, no_lane), false);
    for (std::size_t i = 0; i < links.size(); ++i)
      follow(links[i], i + 1 < links.size() ? links[i + 1].time : 0);
    std::ranges::reverse(path_.steps);
    sort_causes();
    path_.keys = std::move(table_.keys);
    return std::move(path_);
  }

 private:
  void focus_on(TokenRef token) {
    if (run_.cores[core_].block != token.block)
      core_ = static_cast<std::uint32_t>(
          std::ranges::lower_bound(run_.cores, token.block, {}, &RecordedCore::block) - run_.cores.begin());
    position_ = token.position;
  }

  const Executed& token() const { return run_.cores[core_].executed[position_]; }

  void follow(const EventChain::Link& link, Time begin) {
    using enum Wait::Kind;
    const Wait::Kind kind = link.wait.kind;
    const bool is_resource =
        kind == queue_full || kind == gauge_full || (kind == place && link.wait.reason == 0);
    if (begin == link.time && !is_resource) return;
    focus_on(link.token);
    if (link.wait.reason != 0)
      return add(begin, link.time, table_.of_wait(link.wait, token().lane), kind == service);
    const std::uint16_t lane =
        kind == service || kind == gauge_full ? lane_of_gauge_[link.wait.subject] : no_lane;
    if (kind == service && lane != no_lane) return serve(begin, link.time, lane);
    if (lane != no_lane) {
      lane_wanted_since_ = link.time - link.waited;
      charged_from_ = full_until_ = never;
      return add(begin, link.time, table_.of_service(Cause::Kind::lane_busy, lane, token().opcode), false);
    }
    const std::uint32_t cause = table_.of_wait(link.wait, token().lane);
    if (is_resource) {
      // Back-pressure passes from queue to queue, and the last of them on the way back is its origin.
      charged_ = cause;
      full_until_ = link.time;
      charged_from_ = link.time - link.waited;
    }
    if (kind == wakeup || kind == delay || kind == queue_latency || kind == service) {
      add(begin, charge(begin, link.time, false), cause, false);
    } else {
      add(begin, link.time, cause, false);
    }
  }

  // Charges the end of [begin, end) to what is full, and returns where that starts.
  Time charge(Time begin, Time end, bool executing) {
    if (full_until_ != never && !later_.empty()) charged_from_ = could_have_gone_on(full_until_);
    full_until_ = never;
    const Time from = std::clamp(charged_from_, begin, end);
    add(from, end, charged_, executing);
    return from;
  }

  void serve(Time begin, Time end, std::uint16_t lane) {
    const pto::Opcode opcode = token().opcode;
    end = charge(begin, end, true);
    const Time wanted = std::clamp(std::exchange(lane_wanted_since_, never), begin, end);
    const Time idle = std::min(end - wanted, idle_beside(lane, wanted, end));
    if (idle > 0) add(end - idle, end, table_.of_service(Cause::Kind::imbalance, lane, {}), true);
    if (wanted < end - idle)
      add(wanted, end - idle, table_.of_service(Cause::Kind::lane_busy, lane, opcode), true);
    if (begin < wanted) add(begin, wanted, table_.of_service(Cause::Kind::execution, lane, opcode), true);
    if (later_.size() == services_considered) later_.pop_back();
    later_.push_front({core_, position_, lane, begin});
  }

  // The most cycles of [begin, end) that another lane of the same kind was idle for.
  Time idle_beside(std::size_t lane, Time begin, Time end) {
    Time most = 0;
    if (begin == end) return 0;
    for (const std::size_t other :
         lanes_of_kind_.at({outline_.lanes[lane].kind, outline_.lanes[lane].core})) {
      if (other == lane) continue;
      const std::vector<BusySpan>& busy = chain_.busy[other];
      Time idle = end - begin;
      for (auto span = std::ranges::upper_bound(busy, begin, {}, &BusySpan::end);
           span != busy.end() && span->begin < end; ++span)
        idle -= std::min(idle, std::min(span->end, end) - std::max(span->begin, begin));
      most = std::max(most, idle);
    }
    return most;
  }

  struct Start {
    std::uint32_t core, position;
    std::uint16_t lane;
    Time time;
  };

  // When the data of a token was there, as far as it came from work that began before `time`.
  Time data_ready(const Start& start, Time time) const {
    const RecordedCore& core = run_.cores[start.core];
    const pto::Annotations* notes = core.records.empty() ? nullptr : core.records[start.position].annotations;
    Time ready = notes != nullptr ? notes->issue_time : 0;
    if (!outline_.executing) return ready;
    for (const std::uint32_t producer : core.producers.of(start.position)) {
      const Time began = core.executed[producer].stamps[*outline_.executing];
      if (began < time) ready = std::max(ready, began + core.prices[producer]);
    }
    return ready;
  }

  // For a wait that ended at `time`: from when the next work on the path had both its data and an idle lane.
  // The wait cost no more than the work after that could have gained.
  Time could_have_gone_on(Time time) const {
    const Start& next = later_.front();
    const std::vector<BusySpan>& busy = chain_.busy[next.lane];
    const auto own = std::ranges::lower_bound(busy, next.time, {}, &BusySpan::begin);
    Time from = std::max(own == busy.begin() ? 0 : std::prev(own)->end, data_ready(next, never));
    for (auto start = later_.begin() + 1; start != later_.end() && from < time; ++start) {
      const Time could_gain = start->time - std::min(start->time, data_ready(*start, time));
      from = std::max(from, time - std::min(time, could_gain));
    }
    return from;
  }

  void add(Time begin, Time end, std::uint32_t cause, bool executing) {
    if (begin >= end) return;
    table_.causes[cause].cycles += end - begin;
    if (!path_.steps.empty()) {
      PathStep& later = path_.steps.back();
      if (later.core == core_ && later.position == position_ && later.cause == cause &&
          later.executing == executing) {
        later.begin = begin;
        return;
      }
    }
    path_.steps.push_back({begin, end, core_, position_, cause, executing});
  }

  void sort_causes() {
    const std::vector<CauseCycles>& causes = table_.causes;
    std::vector<std::uint32_t> order(causes.size()), place(causes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, [&](std::uint32_t a, std::uint32_t b) {
      return std::tie(causes[b].cycles, causes[a].cause.name) <
             std::tie(causes[a].cycles, causes[b].cause.name);
    });
    for (const std::uint32_t cause : order) {
      place[cause] = static_cast<std::uint32_t>(path_.causes.size());
      if (causes[cause].cycles > 0) path_.causes.push_back(causes[cause]);
    }
    for (PathStep& step : path_.steps) step.cause = place[step.cause];
  }

  const EventChain& chain_;
  const RecordedRun& run_;
  const Outline& outline_;
  CauseTable table_;
  std::vector<std::uint16_t> lane_of_gauge_;
  std::map<std::pair<std::string_view, std::string_view>, std::vector<std::size_t>> lanes_of_kind_;
  CriticalPath path_;

  std::uint32_t core_ = 0, position_ = 0;  // the token that the walk is at
  static constexpr std::size_t services_considered = 16;
  std::deque<Start> later_;  // the next on the path after the place that the walk has reached
  std::uint32_t charged_ = 0;
  Time full_until_ = never, charged_from_ = never, lane_wanted_since_ = never;
};

}  // namespace

CriticalPath attribute(const EventChain& chain, const RecordedRun& run) {
  return Attribution(chain, run).walk();
}

std::vector<Time> path_cycles_by_position(const CriticalPath& path, std::size_t core, std::size_t tokens) {
  std::vector<Time> cycles(tokens);
  for (const PathStep& step : path.steps) {
    if (step.core == core) cycles[step.position] += step.end - step.begin;
  }
  return cycles;
}

}  // namespace gfsim::analysis
