#include "sweep/workload.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "sim/graph_json.h"
#include "support/error.h"
#include "support/parallel.h"
#include "support/resources.h"
#include "support/sha256.h"
#include "support/text.h"
#include "topologies/davinci/run.h"
#include "topologies/davinci/topology.h"

namespace gfsim::sweep {
namespace {

using davinci::Key;

// Those within the key's range.
std::set<std::uint64_t> values_taken(const Study& study, Key key) {
  const std::vector<Axis>& axes = study.space.axes();
  const auto axis = std::ranges::find(axes, key, [](const Axis& each) { return each.spec().key; });
  if (axis == axes.end()) return {study.base[key]};
  std::set<std::uint64_t> values;
  for (std::size_t point = 0; point < study.space.size(); ++point) {
    const std::uint64_t value = study.space.value(point, static_cast<std::size_t>(axis - axes.begin()));
    values.insert(std::clamp(value, axis->spec().min, axis->spec().max));
  }
  return values;
}

template <class Words>
void hash_words(Sha256& hash, const Words& words) {
  hash.update({reinterpret_cast<const char*>(words.data()), words.size() * sizeof(words[0])});
}

void hash_core(Sha256& hash, const davinci::CoreProgram& core) {
  hash_words(hash, std::array<Word, 3>{core.block, core.instructions.size(), core.operands.size()});
  // Naming every member makes a new one a compile error here.
  for (const auto& [sequence, issue_time, first_bytes, second_bytes, work, distances, reads, writes, opcode,
                    a_type, price_class, fault] : core.instructions) {
    const std::array<std::uint8_t, 6> small{reads,
                                            writes,
                                            static_cast<std::uint8_t>(opcode),
                                            static_cast<std::uint8_t>(a_type),
                                            static_cast<std::uint8_t>(price_class),
                                            fault};
    static_assert(sizeof opcode == 1 && sizeof a_type == 1);
    hash_words(hash, std::array<Word, 6>{sequence, issue_time, first_bytes, second_bytes, work, distances});
    hash_words(hash, small);
  }
  hash_words(hash, core.operands);
}

std::string digest_of(const davinci::Programs& programs) {
  Sha256 hash;
  for (const auto& [semantics, program] : programs) {
    for (const davinci::CoreProgram& core : program.cores) hash_core(hash, core);
  }
  return hash.finish();
}

// The fingerprints cover each block's version and the price formulas.
std::string describe_models(const Study& study) {
  std::string text = fmt::format("{}\n{}", version(), study.base.to_toml());
  for (const std::uint64_t semantics : values_taken(study, Key::semantics)) {
    for (const std::uint64_t policy : values_taken(study, Key::price_policy)) {
      text += fingerprint(*davinci::elaborate(
          davinci::Config().set(Key::semantics, semantics).set(Key::price_policy, policy)));
    }
  }
  for (const Axis& axis : study.space.axes()) text += axis.text() + "\n";
  return text + fmt::format("{} {}\n", study.space.sample().points, study.space.sample().seed);
}

std::string deadlock_reason(const davinci::CoreResult& core) {
  const Deadlock& deadlock = *core.deadlock;
  return fmt::format("block {} at cycle {}{}{}{}{}", core.block, deadlock.time,
                     deadlock.waits.empty() ? "" : ": ", deadlock.waits.empty() ? "" : deadlock.waits.front(),
                     deadlock.raise.empty() ? "" : "; raise ", deadlock.raise);
}

Outcome outcome_of(const davinci::RunResult& result) {
  if (const davinci::CoreResult* core = result.deadlocked()) {
    return {.status = Outcome::Status::deadlock, .reason = deadlock_reason(*core)};
  }
  Outcome outcome{.status = Outcome::Status::ok, .cycles = result.cycles};
  for (std::size_t kind = 0; kind < outcome.utilization.size(); ++kind) {
    outcome.utilization[kind] =
        std::nearbyint(result.utilization(static_cast<pto::EngineKind>(kind)) * 1e6) / 1e6;
  }
  return outcome;
}

}  // namespace

Workload::Workload(const Study& study, std::vector<std::string> paths, unsigned threads)
    : study_(study), paths_(std::move(paths)), programs_(paths_.size()) {
  if (std::ranges::count(paths_, "-") > 1) throw Error("standard input is named for two traces");
  std::vector<pto::Semantics> semantics;
  for (const std::uint64_t value : values_taken(study, Key::semantics))
    semantics.push_back(static_cast<pto::Semantics>(value));
  const auto horizon = static_cast<std::uint32_t>(*values_taken(study, Key::rob_entries).rbegin());
  std::vector<std::string> digests(paths_.size());
  parallel_for(
      paths_.size(),
      [&](std::size_t trace) {
        programs_[trace] = davinci::decode_under(semantics, *pto::open_trace(paths_[trace]), horizon);
        digests[trace] = digest_of(programs_[trace]);
      },
      threads);
  Sha256 hash;
  hash.update(describe_models(study));
  for (const std::string& digest : digests) hash.update(digest);
  identity_ = hash.finish();
}

std::vector<std::string> Workload::notes() const {
  std::vector<std::string> notes;
  for (const davinci::Programs& programs : programs_) {
    std::ranges::copy(programs.begin()->second.trace.notes, std::back_inserter(notes));
  }
  return notes;
}

Outcome Workload::simulate(std::size_t row, const BackendChoice& backend) const {
  bool in_backend = false;  // a missing compiler, say, is no fault of the point
  const auto choose = [&](const FrozenGraph& graph) {
    in_backend = true;
    Backend chosen = backend(graph);
    in_backend = false;
    return chosen;
  };
  try {
    const davinci::Config config = study_.config(study_.point_of(row));
    const davinci::Program& program = programs_[study_.trace_of(row)].at(config.semantics());
    return outcome_of(davinci::run(config, program, {.backend = choose}));
  } catch (const Error& error) {
    if (in_backend) throw;
    return {.status = Outcome::Status::invalid, .reason = printable(error.what())};
  }
}

}  // namespace gfsim::sweep
