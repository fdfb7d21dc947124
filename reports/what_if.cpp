#include "reports/what_if.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "support/parallel.h"
#include "topologies/davinci/legacy.h"

namespace gfsim {
namespace {

class Proposals {
 public:
  using Key = davinci::Key;

  explicit Proposals(const RecordedRun& run) : config_(run.result.config) {
    for (std::size_t core = 0; core < run.cores.size(); ++core)
      note_dearest(run.program.cores[core], run.cores[core].prices);
    for (std::size_t kind = 0; kind < pto::engine_names.size(); ++kind) propose_engine(kind);
    propose_front_end();
    double_keys("twice the ROB", {Key::rob_entries});
    double_keys("twice the issue windows", {Key::window_entries});
    double_keys("twice the ROB and the windows", {Key::rob_entries, Key::window_entries});
    if (tags_may_run_out(run)) double_keys("twice the tags", {Key::tile_tags});
    double_rate("the TMA bandwidth", Key::tma_bandwidth);
    double_rate("the vector bandwidth", Key::fast_bandwidth);
    double_rate("the slow vector bandwidth", Key::slow_bandwidth);
    double_rate("the cube's input bandwidth", Key::cube_bandwidth);
    for (const Key macs :
         {Key::macs_fp32, Key::macs_fp16, Key::macs_bf16, Key::macs_fp8, Key::macs_int8, Key::macs_fp4}) {
      const std::string_view name = davinci::spec_of(macs).name;
      double_rate(fmt::format("the cube's {} rate", name.substr(name.rfind('_') + 1)), macs);
    }
  }

  std::vector<WhatIf> list;

 private:
  struct Priced {
    davinci::Instruction instruction;
    Time price = 0;
  };

  void note_dearest(const davinci::CoreProgram& code, const std::vector<Time>& prices) {
    for (std::size_t i = 0; i < prices.size(); ++i) {
      Priced& dearest = dearest_[{code.instructions[i].opcode, code.instructions[i].a_type}];
      if (prices[i] > dearest.price) dearest = {code.instructions[i], prices[i]};
    }
  }

  // Each key that was ever written holds a tag, and so does each write in the ROB.
  bool tags_may_run_out(const RecordedRun& run) const {
    return std::ranges::any_of(run.program.cores, [&](const davinci::CoreProgram& code) {
      std::uint64_t keys = 0, most_writes = 0;
      const std::uint32_t* operand = code.operands.data();
      for (const davinci::Instruction& instruction : code.instructions) {
        for (std::size_t i = 0; i < instruction.writes; ++i)
          keys = std::max<std::uint64_t>(keys, operand[instruction.reads + i]);
        most_writes = std::max<std::uint64_t>(most_writes, instruction.writes);
        operand += instruction.reads + 2 * instruction.writes + instruction.distances;
      }
      return keys + most_writes * config_[Key::rob_entries] > config_[Key::tile_tags];
    });
  }

  void propose(std::string description, const std::vector<std::pair<Key, std::uint64_t>>& values,
               std::optional<pto::EngineKind> speeds_up = {}) {
    WhatIf what_if{std::move(description), {}, speeds_up};
    for (const auto& [key, value] : values) {
      if (value > davinci::spec_of(key).max) return;
      what_if.set.push_back(fmt::format("{}={}", davinci::spec_of(key).name, value));
    }
    list.push_back(std::move(what_if));
  }

  void double_keys(std::string description, const std::vector<Key>& keys) {
    std::vector<std::pair<Key, std::uint64_t>> values(keys.size());
    std::ranges::transform(keys, values.begin(), [&](Key key) { return std::pair(key, 2 * config_[key]); });
    propose(std::move(description), values);
  }

  void propose_engine(std::size_t kind) {
    const auto runs_on_it = [&](const auto& entry) {
      return pto::engine_of(entry.first.first) == static_cast<pto::EngineKind>(kind);
    };
    const Key count = davinci::lane_count_keys[kind];
    if (std::ranges::any_of(dearest_, runs_on_it))
      propose(fmt::format("another {} engine", pto::engine_names[kind]), {{count, config_[count] + 1}},
              static_cast<pto::EngineKind>(kind));
  }

  void propose_front_end() {
    // `width` reaches only the widths that were not given.
    std::vector<Key> keys;
    for (const Key width : davinci::width_keys)
      if (config_.given(width)) keys.push_back(width);
    if (keys.size() < davinci::width_keys.size()) keys.insert(keys.begin(), Key::width);
    double_keys("twice the front-end width", keys);
  }

  // Only if it lowers the price of the dearest instruction of some opcode and dtype.
  void double_rate(const std::string& what, Key key) {
    const davinci::Config faster =
        davinci::Config(config_).set(key, std::min(2 * config_[key], davinci::spec_of(key).max));
    const auto gains = [&](const auto& entry) {
      return davinci::price(faster, entry.second.instruction) < entry.second.price;
    };
    if (const auto gainer = std::ranges::find_if(dearest_, gains); gainer != dearest_.end())
      propose("twice " + what, {{key, 2 * config_[key]}}, pto::engine_of(gainer->first.first));
  }

  const davinci::Config& config_;
  std::map<std::pair<pto::Opcode, pto::DType>, Priced> dearest_;
};

}  // namespace

std::vector<WhatIf> propose_what_ifs(const RecordedRun& run) { return Proposals(run).list; }

void simulate_what_ifs(const RecordedRun& run, std::vector<WhatIf>& what_ifs, const BackendChoice& backend) {
  parallel_for(what_ifs.size(), [&](std::size_t i) {
    davinci::Config config = run.result.config;
    for (const std::string& assignment : what_ifs[i].set) config.set(assignment);
    what_ifs[i].cycles = davinci::run(config, run.program, {.backend = backend}).cycles;
  });
  std::ranges::stable_sort(what_ifs, {}, &WhatIf::cycles);
}

}  // namespace gfsim
