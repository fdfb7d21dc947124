#include <nlohmann/json.hpp>

#include <set>
#include <utility>

#include "tests/reports/views/view_runs.h"

namespace gfsim::test {
namespace {

// Reads Chrome trace JSON, and checks the rules by which Perfetto would drop or misplace an event.
class PerfettoFile {
 public:
  using Json = nlohmann::json;
  using Name = std::pair<std::string, std::string>;  // of a process, and of a track or counter in it
  struct Slice {
    Time end;
    Json event;
  };

  explicit PerfettoFile(const std::string& text) : root(Json::parse(text)) {
    for (const Json& event : root.at("traceEvents"))
      if (event.at("ph") == "M") read_name(event);
    for (const Json& event : root.at("traceEvents")) read(event);
    require(flow_starts_.empty(), "a flow with no end");
  }

  // The level summed over the cycles [begin, end).
  Time area(const Name& counter, Time end) const {
    Time sum = 0;
    const auto& levels = counters.at(counter);
    for (auto at = levels.rbegin(); at != levels.rend(); ++at)
      sum += at->second * (std::exchange(end, at->first) - at->first);
    return sum;
  }

  Json root;
  std::map<Name, std::map<Time, Slice>> tracks;  // by start
  std::map<Name, std::vector<Json>> instants;
  std::map<Name, std::map<Time, std::uint64_t>> counters;
  std::vector<std::pair<Json, Json>> arrows;  // the slices that they join

 private:
  static void require(bool holds, const Json& event) {
    if (!holds) FAIL("against the format: " << event.dump());
  }

  void read_name(const Json& event) {
    if (event.at("name") == "process_name") processes_[event.at("pid")] = event.at("args").at("name");
    if (event.at("name") != "thread_name") return;
    require(event.at("tid") != 0 && !threads_.contains(event.at("tid")), event);
    tracks[threads_[event.at("tid")] = {processes_.at(event.at("pid")), event.at("args").at("name")}];
  }

  void read(const Json& event) {
    const std::string phase = event.at("ph");
    if (phase == "M") return;
    const Time time = event.at("ts");
    if (phase == "C") return read_counter(event, time);
    const Name& track = threads_.at(event.at("tid"));
    require(track.first == processes_.at(event.at("pid")), event);
    if (phase == "i") return instants[track].push_back(event);
    std::map<Time, Slice>& slices = tracks[track];
    const auto next = slices.upper_bound(time);
    const bool inside = next != slices.begin() && time < std::prev(next)->second.end;
    if (phase == "X") {
      const Time end = time + event.at("dur").get<Time>();
      require(end > time && !inside && (next == slices.end() || end <= next->first), event);
      slices[time] = {end, event};
      return;
    }
    require(inside, event);
    read_flow(event, std::prev(next)->second.event);
  }

  void read_counter(const Json& event, Time time) {
    auto& levels = counters[{processes_.at(event.at("pid")), event.at("name")}];
    const std::uint64_t level = event.at("args").at("used");
    require(levels.empty() || (levels.rbegin()->first < time && levels.rbegin()->second != level), event);
    levels[time] = level;
  }

  void read_flow(const Json& event, const Json& slice) {
    const Json key{event.at("id"), event.at("cat"), event.at("name")};
    if (event.at("ph") == "s") {
      require(flow_ids_.insert(key).second, event);
      flow_starts_[key] = {event.at("ts").get<Time>(), slice};
      return;
    }
    require(event.at("ph") == "f" && event.at("bp") == "e" &&
                flow_starts_.at(key).first <= event.at("ts").get<Time>(),
            event);
    arrows.emplace_back(flow_starts_.extract(key).mapped().second, slice);
  }

  std::map<std::uint64_t, std::string> processes_;
  std::map<std::uint64_t, Name> threads_;
  std::map<Json, std::pair<Time, Json>> flow_starts_;
  std::set<Json> flow_ids_;
};

}  // namespace

TEST_CASE("Perfetto has each instruction on its engine's track, with an arrow from each producer") {
  const std::uint64_t seed = GENERATE(1, 2, 3);
  const Viewed view = viewed(&ViewRequest::perfetto, mixed_blocks(seed, 40), random_sizes(seed));
  const PerfettoFile file(view.file);
  CHECK(view.written.notes.empty());
  std::multiset<std::tuple<std::uint64_t, std::uint64_t, std::uint64_t>> expected, drawn;
  for (const analysis::RecordedCore& core : view.run.cores) {
    for (const Executed& at : core.executed) {
      const std::string& lane = view.run.outline().lanes.at(at.lane).name;
      const auto& slice = file.tracks.at({"core " + std::to_string(core.block), lane}).at(at.stamps[4]);
      CHECK(slice.end == at.stamps[4] + core.prices[at.position]);
      CHECK(slice.event.at("name") == std::string(name_of(at.opcode)));
      for (const std::uint32_t producer : core.producers.of(at.sequence))
        expected.emplace(core.block + 1, producer, at.sequence);
    }
  }
  for (const auto& [from, to] : file.arrows)
    drawn.emplace(to.at("pid"), from.at("args").at("sequence"), to.at("args").at("sequence"));
  CHECK(!drawn.empty());
  CHECK(drawn == expected);
}

TEST_CASE("Perfetto's counters average to the run's mean occupancies") {
  const Viewed view = viewed(&ViewRequest::perfetto, mixed_blocks(4, 40));
  const PerfettoFile file(view.file);
  for (const CoreResult& core : view.run.result.cores) {
    for (const char* label : {"rob", "window.vec0", "window.tma0"}) {
      const Time area = file.area({"core " + std::to_string(core.block), label}, core.cycles);
      CHECK(static_cast<double>(area) / static_cast<double>(core.cycles) ==
            std::ranges::find(core.occupancy, label, &Occupancy::name)->mean);
    }
  }
}

TEST_CASE("no Perfetto arrow points back in time under frozen semantics") {
  const Viewed view = viewed(&ViewRequest::perfetto, mixed_blocks(1, 400, 1),
                             {"model.semantics=frozen", "frontend_width.width=4", "issue_queue.entries=1"});
  const analysis::RecordedCore& core = view.run.cores[0];
  std::size_t forwards = 0, backwards = 0;
  for (const Executed& at : core.executed) {
    for (const std::uint32_t producer : core.producers.of(at.sequence))
      ++(core.executed[producer].stamps[4] > at.stamps[4] ? backwards : forwards);
  }
  CHECK(PerfettoFile(view.file).arrows.size() == forwards);
  CHECK_THAT(view.written.notes.at(0),
             has(std::to_string(backwards) + " arrows that would point back in time"));
}

TEST_CASE("a narrowed Perfetto file has what executes in those cycles, and says so") {
  const Selection selection = middle_of_block_1(record_core(mixed_blocks(5)));
  const Viewed view = viewed(&ViewRequest::perfetto, mixed_blocks(5), {}, selection);
  const PerfettoFile file(view.file);
  std::int64_t slices = 0;
  for (const auto& [name, track] : file.tracks) {
    CHECK(name.first == "core 1");
    slices += std::ssize(track);
  }
  CHECK(slices == std::ranges::count_if(view.run.cores[1].executed, [&](const Executed& at) {
          return at.stamps[4] < selection.cycles.end &&
                 at.stamps[4] + view.run.cores[1].prices[at.position] > selection.cycles.begin;
        }));
  const auto& rob = file.counters.at({"core 1", "rob"});
  CHECK(rob.begin()->first == selection.cycles.begin);
  CHECK(rob.rbegin()->first < selection.cycles.end);
  CHECK_THAT(file.root.at("otherData").at("omissions").dump(),
             has("to " + std::to_string(slices) + " of 180 instructions"));
}

TEST_CASE("the critical path's track in Perfetto covers the whole run") {
  const Viewed view = viewed(&ViewRequest::perfetto, mixed_blocks(1, 40, 1), {}, {}, true);
  const PerfettoFile file(view.file);
  Time covered = 0;
  for (const auto& [start, slice] : file.tracks.at({"core 0", "critical path"})) covered += slice.end - start;
  CHECK(covered == view.run.result.cycles);
}

TEST_CASE("Perfetto shows any topology: a swimlane for each lane, counters, and what is observed") {
  const PerfettoFile file(viewed_errands(&ViewRequest::perfetto, 96).file);
  for (int worker = 0; worker < 96; ++worker) {
    const auto& slices = file.tracks.at({"errands", "worker" + std::to_string(worker)});
    REQUIRE(slices.size() == 1);
    const auto& [start, first] = *slices.begin();
    CHECK(first.end - start == 200);
    CHECK(first.event.at("args").at("worker") == worker);
    CHECK(first.event.at("args").at("key") == std::to_string(~Word{0}));
  }
  CHECK(file.instants.at({"errands", "seen pushes"}).size() == 96);
  CHECK(file.instants.at({"errands", "seen pops"}).at(0).at("ts") == 1);
  CHECK(file.area({"errands", "offered"}, 1000) == 96);  // a cycle for each token
}

TEST_CASE("Perfetto marks a token that a stopped topology still holds, and narrows by cycles") {
  const PerfettoFile file(viewed_errands(&ViewRequest::perfetto, 3, {{2, never}}, 50).file);
  const auto& slice = file.tracks.at({"errands", "worker0"}).begin()->second;
  CHECK(slice.end == 50);
  CHECK(slice.event.at("args").at("unfinished") == true);
  CHECK(file.instants.at({"errands", "seen pushes"}).size() == 1);
  CHECK_THAT(file.root.at("otherData").at("omissions").dump(), has("narrowed by --cycles 2:"));
}

}  // namespace gfsim::test
