#include "backends/run/tracker.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace gfsim {
namespace {

// A narrower id could wrap around among the tokens in flight.
constexpr unsigned least_id_bits = 24;
constexpr std::size_t max_counted_values = 4096;

template <class Item>
void double_ring(std::vector<Item>& ring, std::uint64_t begin, std::uint64_t end, std::size_t size) {
  std::vector<Item> larger(size);
  for (std::uint64_t i = begin; i < end; ++i) larger[i & (size - 1)] = ring[i & (ring.size() - 1)];
  ring = std::move(larger);
}

}  // namespace

Tracker::Tracker(Machine& machine, std::uint32_t block, const RunResult& run, const RunOptions& options)
    : machine_(machine),
      outline_(*run.outline),
      options_(options),
      of_trace_(run.of_trace),
      follows_(!options.listeners.empty() || options.recorder != nullptr),
      source_bits_(static_cast<unsigned>(std::bit_width(outline_.sources.size() - 1))),
      streams_(outline_.sources.size()) {
  if (needs_events()) {
    follows_ = true;
    events_.emplace(machine, static_cast<EventLog::Listener&>(*this));
    lane_of_gauge_.assign(machine.graph().gauges.size(), no_lane);
    for (std::size_t lane = 0; lane < outline_.lanes.size(); ++lane)
      lane_of_gauge_[outline_.lanes[lane].gauge] = static_cast<std::uint16_t>(lane);
  }
  for (std::size_t stage = 0; follows_ && stage < outline_.stages.size(); ++stage) watch_stage(stage);
  for (std::size_t lane = 0; follows_ && !events_ && lane < outline_.lanes.size(); ++lane) {
    watch_ids(*outline_.lanes[lane].queue, Transfer::push, [lane](Stream& stream, std::uint64_t index, Time) {
      std::uint16_t& first = stream.rows[index & stream.mask].lane;
      if (first == no_lane) first = static_cast<std::uint16_t>(lane);
    });
  }
  if (of_trace_) watch_last_stage();
  for (const TotalResult& total : run.totals) totals_.push_back({total.total});
  watch_totals();
  meters_.emplace(machine, options.meter_everything);
  if (options.on_machine) options.on_machine(block, machine);
}

const Field* Tracker::id_field(std::size_t queue) const {
  const Graph& graph = machine_.graph();
  const Layout& fed = BlockView(graph, graph.blocks[outline_.sources[0]]).layout("out");
  const char* name = fed.find("id") != nullptr || !graph.description.cores.empty() ? "id" : "sequence";
  const Field* field = graph.layout_of(queue).find(name);
  return of_trace_ && fed.find(name) != nullptr && field != nullptr && field->width >= least_id_bits
             ? field
             : nullptr;
}

bool Tracker::needs_events() const {
  const auto hides_ids = [&](const Outline::Stage& stage) {
    return stage.counted_by.empty() &&
           !std::ranges::all_of(stage.queues, [&](std::size_t queue) { return id_field(queue); });
  };
  const auto hides_lane = [&](const Outline::Lane& lane) {
    return !lane.queue || id_field(*lane.queue) == nullptr;
  };
  if (!follows_) return of_trace_ && streams_.size() > 1 && hides_ids(outline_.stages.back());
  return options_.recorder != nullptr || !of_trace_ || std::ranges::any_of(outline_.stages, hides_ids) ||
         std::ranges::any_of(outline_.lanes, hides_lane);
}

// Calls see(stream, index, now) for the tokens that are still in their source's ring.
void Tracker::watch_ids(std::size_t queue, Transfer transfer, auto see) {
  const Field* field = id_field(queue);
  const auto visit = [this, see,
                      index_mask = low_bits((field != nullptr ? field->width : 64) - source_bits_)](
                         Word id, Time now) {
    const std::size_t source = id & low_bits(source_bits_);
    if (source >= streams_.size()) return;
    Stream& stream = streams_[source];
    const std::uint64_t index = stream.reported + (((id >> source_bits_) - stream.reported) & index_mask);
    if (index - stream.reported < stream.admitted - stream.reported) see(stream, index, now);
  };
  if (field != nullptr) {
    machine_.watch(queue, transfer,
                   [visit, word = field->offset / 64, shift = field->offset % 64](
                       Time now, const Word* token) { visit(token[word] >> shift, now); });
  } else {
    machine_.watch(queue, transfer,
                   [this, visit](Time now, const Word* token) { visit(events_->id_of(token), now); });
  }
}

// A token may pass a stage more than once, as in a loop. It starts at the first time, and ends at the last.
void Tracker::watch_stage(std::size_t position) {
  const Outline::Stage& stage = outline_.stages[position];
  const bool last_counts = position > outline_.executing.value_or(0);
  for (std::size_t i = 0; i < stage.queues.size(); ++i) {
    if (stage.counted_by.empty()) {
      watch_ids(stage.queues[i], stage.transfer,
                [position, last_counts](Stream& stream, std::uint64_t index, Time now) {
                  Time& stamp = stream.rows[index & stream.mask].stamps[position];
                  stamp = last_counts ? now : std::min(stamp, now);
                });
      continue;
    }
    const Field count = machine_.graph().layout_of(stage.queues[i]).at(stage.counted_by);
    machine_.watch(
        stage.queues[i], stage.transfer,
        [&stream = streams_[i], count, position, next = Word{0}](Time now, const Word* run) mutable {
          const Word end = next + std::min(count.get(run), stream.admitted - next);
          for (; next < end; ++next) stream.rows[next & stream.mask].stamps[position] = now;
        });
  }
}

void Tracker::watch_last_stage() {
  const Outline::Stage& stage = outline_.stages.back();
  for (std::size_t i = 0; i < stage.queues.size(); ++i) {
    const std::size_t queue = stage.queues[i];
    if (events_) machine_.watch(queue, stage.transfer, [this](Time, const Word*) { events_->mark(); });
    if (!stage.counted_by.empty()) {
      const Field count = machine_.graph().layout_of(queue).at(stage.counted_by);
      machine_.watch(queue, stage.transfer,
                     [this, i, count](Time now, const Word* run) { retire_oldest(i, count.get(run), now); });
    } else if (id_field(queue) == nullptr && !events_) {
      machine_.watch(queue, stage.transfer, [this](Time now, const Word*) { retire_oldest(0, 1, now); });
    } else {
      leaves_in_order_ = false;
      watch_ids(queue, stage.transfer, [this](Stream& stream, std::uint64_t index, Time now) {
        stream.retired_until = now + 1;
        if (std::exchange(stream.has_left[index & stream.mask], 1) != 0) return;
        retire(stream, index, now);
        ++stream.retired;
        note_retirement(static_cast<std::size_t>(&stream - streams_.data()), now);
      });
    }
  }
}

void Tracker::watch_totals() {
  const Graph& graph = machine_.graph();
  for (TotalResult& result : totals_) {
    for (const std::string& name : result.total.queues) {
      const std::size_t queue = graph.find_queue(name);
      const Field field = graph.layout_of(queue).at(result.total.field);
      machine_.watch(queue, Transfer::push, [&result, field](Time, const Word* token) {
        const Word value = field.get(token);
        result.sum += value;
        if (result.total.kind != Description::Total::Kind::counts) return;
        ++result.counts[value];
        if (result.counts.size() > max_counted_values)
          throw Error("the field " + result.total.field +
                      " takes more values than the limit of 4,096 for counts");
      });
    }
  }
}

[[gnu::noinline]] void Tracker::grow(Stream& stream) const {
  const std::size_t size = std::max<std::size_t>(16, 2 * stream.labels.size());
  double_ring(stream.labels, stream.reported, stream.admitted, size);
  double_ring(stream.has_left, stream.reported, stream.admitted, size);
  if (follows_) double_ring(stream.rows, stream.reported, stream.admitted, size);
  stream.mask = size - 1;
}

void Tracker::follow(Stream& stream, const Word* appended, std::uint32_t block, const TokenLabel& label,
                     Word id) {
  stream.rows.resize(stream.labels.size());
  Executed& row = stream.rows[stream.admitted & stream.mask];
  row.stamps.fill(never);
  row.sequence = label.sequence;
  row.position = label.position;
  row.lane = no_lane;
  row.opcode = label.opcode;
  if (stream.blocks.empty() || stream.blocks.back().second != block)
    stream.blocks.emplace_back(stream.admitted, block);
  // A source that had run dry got this token because another left.
  if (events_)
    events_->introduce(appended, id, of_trace_ && stream.admitted == stream.retired ? events_->marked() : 0);
  if (options_.recorder != nullptr) stream.refs.push_back({block, label.position});
}

void Tracker::retire(Stream& stream, std::uint64_t index, Time now) {
  const TokenLabel& label = stream.labels[index & stream.mask];
  if (!label.faults) return;
  --stream.faulting;
  if (stream.exceptions.exception_count++ == 0 || options_.keep_exceptions)
    stream.exceptions.exceptions.push_back({label.sequence, label.opcode, now});
}

inline void Tracker::retire_oldest(std::size_t source, std::uint64_t count, Time now) {
  Stream& stream = streams_[source];
  const std::uint64_t end = stream.retired + std::min(count, stream.admitted - stream.retired);
  for (std::uint64_t index = stream.retired; stream.faulting > 0 && index < end; ++index)
    retire(stream, index, now);
  stream.retired = end;
  stream.retired_until = now + 1;
  note_retirement(source, now);
}

inline void Tracker::note_retirement(std::size_t source, Time now) {
  if (streams_[source].retired == streams_[source].admitted && on_drained) on_drained(source, now);
}

std::optional<TokenLabel> Tracker::oldest(std::size_t source) const {
  const Stream& stream = streams_[source];
  std::uint64_t index = leaves_in_order_ ? stream.retired : stream.reported;
  while (!leaves_in_order_ && index < stream.admitted && stream.has_left[index & stream.mask] != 0) ++index;
  if (index == stream.admitted) return std::nullopt;
  return stream.labels[index & stream.mask];
}

void Tracker::report(Stream& stream, std::uint64_t end) {
  while (follows_ && stream.reported < end) {
    while (stream.blocks.size() > 1 && stream.blocks[1].first <= stream.reported) stream.blocks.pop_front();
    const std::uint64_t block_end = stream.blocks.size() > 1 ? stream.blocks[1].first : end;
    const std::uint64_t stop = std::min({end, block_end, (stream.reported | stream.mask) + 1});
    const std::span<const Executed> rows(&stream.rows[stream.reported & stream.mask], stop - stream.reported);
    for (RetireListener* listener : options_.listeners) listener->retired(stream.blocks.front().second, rows);
    stream.reported = stop;
  }
  stream.reported = end;
}

// Copies of a token may still be on their way, unless it is a trace's. So the others wait for the end.
void Tracker::report() {
  if (events_) events_->tidy();
  if (!of_trace_) return;
  for (Stream& stream : streams_) {
    std::uint64_t end = leaves_in_order_ ? stream.retired : stream.reported;
    while (!leaves_in_order_ && end < stream.admitted && stream.has_left[end & stream.mask] != 0)
      stream.has_left[end++ & stream.mask] = 0;
    report(stream, end);
  }
}

Time Tracker::cycles() const {
  if (!of_trace_ || machine_.graph().description.stages.empty()) return machine_.active_until();
  return std::ranges::max(streams_ | std::views::transform(&Stream::retired_until));
}

std::vector<Occupancy> Tracker::finish(Time end, std::vector<TotalResult>& totals) {
  report();
  // A graph may also drop tokens, or join them to others.
  for (Stream& stream : streams_) {
    if (!of_trace_ || machine_.resting_status() == Status::finished) report(stream, stream.admitted);
  }
  for (std::size_t i = 0; i < totals_.size(); ++i) {
    totals[i].sum += totals_[i].sum;
    for (const auto& [value, count] : totals_[i].counts) totals[i].counts[value] += count;
  }
  if (options_.recorder != nullptr) {
    const EventId last = events_->last_transfer();
    const bool ends_at_stage = of_trace_ && !machine_.graph().description.stages.empty();
    options_.recorder->ended(*this, *events_, ends_at_stage ? events_->marked() : last, end);
  }
  std::vector<Occupancy> occupancy = meters_->read(end);
  for (std::size_t i = 0; i < occupancy.size(); ++i) occupancy[i].name = outline_.labels[i];
  return occupancy;
}

void Tracker::take_exceptions(std::size_t source, CoreResult& core) {
  CoreResult taken = std::exchange(streams_[source].exceptions, {});
  core.exception_count += taken.exception_count;
  if (core.exceptions.empty()) {
    core.exceptions = std::move(taken.exceptions);
  } else {
    core.exceptions.insert(core.exceptions.end(), taken.exceptions.begin(), taken.exceptions.end());
  }
}

TokenRef Tracker::token_of(Word id) const {
  const Stream& stream = streams_[id & low_bits(source_bits_)];
  const std::uint64_t index = id >> source_bits_;
  return index < stream.refs.size() ? stream.refs[index] : TokenRef{};
}

void Tracker::served(Word token, std::size_t gauge, Time start, Time end) {
  const std::uint16_t lane = lane_of_gauge_[gauge];
  if (lane == no_lane || !follows_) return;
  Stream& stream = streams_[token & low_bits(source_bits_)];
  if (const std::uint64_t index = token >> source_bits_;
      index >= stream.reported && index < stream.admitted) {
    std::uint16_t& first = stream.rows[index & stream.mask].lane;
    if (first == no_lane) first = lane;
  }
  if (options_.recorder != nullptr) options_.recorder->served(token_of(token), lane, start, end);
}

void Tracker::woken(Word token, Word by) {
  if (options_.recorder != nullptr) options_.recorder->woken(token_of(token), token_of(by));
}

}  // namespace gfsim
