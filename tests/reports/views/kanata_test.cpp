#include <nlohmann/json.hpp>

#include <set>
#include <utility>

#include "tests/harness/files.h"
#include "tests/reports/views/view_runs.h"

namespace gfsim::test {
namespace {

struct KanataOp {
  std::uint64_t sequence = 0, thread = 0;
  std::string label, tooltip, open_stage;
  std::map<std::string, Time> stage_starts;
  std::vector<std::uint64_t> producers;
  Time born = 0, retired = never;
};

// Reads a log as strictly as the format allows.
class KanataLog {
 public:
  explicit KanataLog(const std::string& text) {
    const std::string header = "Kanata\t0004\nC=\t0\n";
    require(text.starts_with(header) && text.ends_with('\n') && text.find("\n\n") == text.npos);
    for (const std::string& line : split(text.substr(header.size()), '\n'))
      if (!line.empty()) read(split(line_ = line, '\t'));
    require(retirements_ == ops.size());
  }

  std::vector<KanataOp> ops;

 private:
  void require(bool holds) const {
    if (!holds) FAIL("against the format: " << line_);
  }

  void read(const std::vector<std::string>& words) {
    const std::string& command = words.at(0);
    const std::uint64_t id = std::stoull(words.at(1));
    require(words.size() == (command == "C" ? 2 : 4));
    if (command == "C") {
      require(id > 0);
      now_ += id;
    } else if (command == "I") {
      require(id == ops.size());
      ops.push_back({.sequence = std::stoull(words[2]), .thread = std::stoull(words[3]), .born = now_});
    } else {
      require(id < ops.size() && ops[id].retired == never);
      change(ops[id], command, words[2], words[3]);
    }
  }

  void change(KanataOp& op, const std::string& command, const std::string& second, const std::string& third) {
    if (command == "L") {
      (second == "0" ? op.label : op.tooltip) += third;
    } else if (command == "S") {
      require(op.stage_starts.emplace(op.open_stage = third, now_).second);
    } else if (command == "E") {
      require(std::exchange(op.open_stage, "") == third);
    } else if (command == "W") {
      require(std::stoull(second) < ops.size() && third == "0");
      op.producers.push_back(std::stoull(second));
    } else {
      require(command == "R" && std::stoull(second) == retirements_++ && third == "0");
      require(op.open_stage.empty() && op.stage_starts.contains("X"));
      op.retired = now_;
    }
  }

  std::string line_ = "the header or a blank line";
  Time now_ = 0;
  std::uint64_t retirements_ = 0;
};

std::map<std::string, Time> expected_stage_starts(const Executed& instruction) {
  std::map<std::string, Time> starts;
  for (std::size_t i = 0; i < 6; ++i)
    if (instruction.stamps[i] < instruction.stamps[i + 1])
      starts[std::string(1, "andiXc"[i])] = instruction.stamps[i];
  return starts;
}

}  // namespace

TEST_CASE("a Kanata log follows the format, and has every timestamp and producer") {
  const std::uint64_t seed = GENERATE(1, 2, 3, 4);
  std::vector<std::string> config = random_sizes(seed);
  config.emplace_back(seed % 2 == 0 ? "model.semantics=frozen" : "model.semantics=standard");
  const Viewed view = viewed(&ViewRequest::pipeview, mixed_blocks(seed), config);
  const KanataLog log(view.file);
  REQUIRE(log.ops.size() == 180);
  CHECK(view.written.notes.empty());
  for (const KanataOp& op : log.ops) {
    const analysis::RecordedCore& core = view.run.cores.at(op.thread);
    const Executed& instruction = core.executed.at(op.sequence);
    CHECK(op.label.starts_with(name_of(instruction.opcode)));
    CHECK(op.stage_starts == expected_stage_starts(instruction));
    CHECK(std::pair(op.born, op.retired) == std::pair(instruction.stamps.front(), instruction.stamps[6]));
    CHECK(std::ranges::equal(op.producers, core.producers.of(op.sequence), {}, [&](std::uint64_t id) {
      return log.ops[id].thread == op.thread ? log.ops[id].sequence : never;
    }));
  }
}

TEST_CASE("a Kanata log of tokens has their stages and fields") {
  const KanataLog log(viewed_errands(&ViewRequest::pipeview, 5).file);
  REQUIRE(log.ops.size() == 5);
  const KanataOp& op = log.ops[3];
  CHECK(op.label == "Errand worker3");
  CHECK_THAT(op.tooltip, has(R"("worker":3,"cycles":200)"));
  CHECK(op.stage_starts.at("c") - op.stage_starts.at("X") == 200);
}

TEST_CASE("a Kanata log of many buffers is whole") {
  const Viewed view = viewed(&ViewRequest::pipeview, mixed_blocks(0, 6000, 1));
  CHECK(view.file.size() > (1U << 19));
  CHECK(KanataLog(view.file).ops.size() == 6000);
}

TEST_CASE("a narrowed Kanata log has the instructions in flight, and says what it leaves out") {
  const std::vector<std::string> config = {"rob.entries=8"};
  const Selection selection = middle_of_block_1(record_core(mixed_blocks(5), config));
  const Viewed view = viewed(&ViewRequest::pipeview, mixed_blocks(5), config, selection);
  std::set<std::uint64_t> expected, written;
  for (const Executed& at : view.run.cores[1].executed)
    if (at.stamps.front() < selection.cycles.end && at.stamps[6] >= selection.cycles.begin)
      expected.insert(at.sequence);
  for (const KanataOp& op : KanataLog(view.file).ops) written.insert(op.thread == 1 ? op.sequence : never);
  CHECK(written == expected);
  REQUIRE(view.written.notes.size() == 2);
  CHECK_THAT(view.written.notes[0],
             has("--block 1 to " + std::to_string(expected.size()) + " of 180 instructions"));
  CHECK_THAT(view.written.notes[1], has("from producers outside those cycles"));
}

TEST_CASE("tabs and line ends in a source file's name stay out of a Kanata log") {
  nlohmann::json document =
      nlohmann::json::parse(converted(tile_op("TEXP", {1}, {2}), pto::Format::canonical));
  document["metadata"].erase("content_hash");
  document["records"][0]["source"] = {{"file", "a\tb\nR.cpp"}, {"line", 7}, {"column", 1}};
  CHECK(KanataLog(viewed(&ViewRequest::pipeview, document.dump()).file).ops.at(0).tooltip == "a?b?R.cpp:7");
}

TEST_CASE("the Kanata log of a deadlocked run has what retired, and says so") {
  const Viewed view = viewed(&ViewRequest::pipeview, three_writes(), {"rename.tile_tags=2"});
  CHECK(KanataLog(view.file).ops.size() == 2);
  CHECK_THAT(view.written.notes.at(0), has("leaves out 1 instruction that the deadlock kept from finishing"));
}

}  // namespace gfsim::test
