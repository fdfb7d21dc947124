#include "sweep/batch/slurm_client.h"

#include <fmt/format.h>

#include <array>

#include "support/parse.h"
#include "support/process.h"
#include "support/text.h"

namespace gfsim::sweep {
namespace {

// As squeue names them. In any other state a job will still run, or is running.
constexpr auto final_states =
    std::to_array<std::string_view>({"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL",
                                     "OUT_OF_MEMORY", "PREEMPTED", "REVOKED", "TIMEOUT"});
constexpr auto ordinary_reasons =
    std::to_array<std::string_view>({"", "None", "Priority", "Resources", "JobArrayTaskLimit"});
constexpr auto hopeless_reasons = std::to_array<std::string_view>(
    {"BadConstraints", "DependencyNeverSatisfied", "InvalidAccount", "InvalidQOS", "AccountNotAllowed",
     "QOSNotAllowed", "MaxMemPerLimit", "PartitionConfig", "PartitionTimeLimit"});

ProcessResult run_slurm(const std::string& name, const std::string& cluster,
                        const std::vector<std::string>& arguments, const std::string& folder = "") {
  // A user's standing filters would hide our jobs from squeue.
  std::vector<std::string> command{"env"};
  for (const char* filter : {"ACCOUNT", "LICENSES", "PARTITION", "QOS", "USERS"}) {
    command.insert(command.end(), {"-u", std::string("SQUEUE_") + filter});
  }
  command.push_back(name);
  if (!cluster.empty()) command.push_back("--clusters=" + cluster);
  command.insert(command.end(), arguments.begin(), arguments.end());
  return run_process(command, {.directory = folder});
}

// Whether the option is at `at`, as in --array=V, --array V, -aV or -a V. If so, it moves `at` to its last
// word.
bool take_option(const std::vector<std::string>& words, std::size_t& at, std::string_view long_name,
                 std::string_view short_name, std::string& value) {
  const std::string& word = words[at];
  const std::string name = word.substr(0, word.starts_with("--") ? word.find('=') : 2);
  // sbatch takes any start of a name that tells it from the others.
  if (name != short_name && (name.size() < 4 || !long_name.starts_with(name))) return false;
  if (word.size() > name.size()) {
    value = word.substr(name.size() + (name == short_name ? 0 : 1));
  } else if (at + 1 < words.size()) {
    value = words[++at];
  }
  return true;
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

SbatchOptions::SbatchOptions(const std::vector<std::string>& given) {
  std::string array = environment("SBATCH_ARRAY_INX"), cluster_list = environment("SBATCH_CLUSTERS");
  for (std::size_t at = 0; at < given.size(); ++at) {
    if (take_option(given, at, "--array", "-a", array)) {
      if (array.find('%') != array.npos) continue;
      throw Error(
          "--sbatch: the shards are the array, so give their number with --shards; to run at most 4 at once, "
          "write --sbatch=--array=%4");
    }
    arguments.push_back(
        take_option(given, at, "--clusters", "-M", cluster_list) ? "--clusters=" + cluster_list : given[at]);
  }
  throttle = array.substr(std::min(array.find('%'), array.size()));
  for (const std::string_view cluster : fields_of(cluster_list, ',')) clusters.emplace(cluster);
}

SlurmJob SlurmJob::parse(std::string_view reply) {
  const std::vector<std::string_view> parts = fields_of(fields_of(trimmed(reply), '\n').back(), ';');
  return {std::string(parts[0]), std::string(parts.size() > 1 ? parts[1] : "")};
}

std::string SlurmJob::cancel_command() const {
  return printable(fmt::format("scancel {}{}", cluster.empty() ? "" : "--clusters=" + cluster + " ", id));
}

bool SlurmTask::has_ended() const { return std::ranges::count(final_states, state) > 0; }

bool SlurmTask::is_held_up() const {
  return state == "PENDING" && std::ranges::count(ordinary_reasons, reason) == 0;
}

bool SlurmTask::cannot_start() const {
  // Such as QOSMaxWallDurationPerJobLimit or AssocMaxCpuPerJobLimit.
  const bool asks_too_much = reason.find("PerJob") != reason.npos;
  return is_held_up() && (asks_too_much || std::ranges::count(hopeless_reasons, reason) > 0);
}

void require_slurm() {
  for (const char* name : {"sbatch", "squeue"}) {
    if (find_program(name)) continue;
    throw Error(
        fmt::format("--slurm needs {}, which is not on PATH; run this on a host that can submit Slurm jobs, "
                    "or use --shard I/N",
                    name));
  }
}

SlurmJob submit_job(const std::vector<std::string>& arguments, const std::string& folder) {
  const ProcessResult result = run_slurm("sbatch", "", arguments, folder);
  if (result.status == 0) return SlurmJob::parse(result.out);
  const bool about_array = result.err.find("Invalid job array specification") != std::string::npos;
  throw Error(fmt::format(
      "sbatch failed: {}{}", trimmed(result.err),
      about_array
          ? "\nThere may be more shards than the cluster's MaxArraySize allows; give fewer with --shards"
          : ""));
}

std::vector<SlurmTask> list_tasks(const std::string& job_name, const std::string& cluster) {
  const ProcessResult result = run_slurm(
      "squeue", cluster,
      {"--noheader", "--all", "--array", "--states=all", "--name=" + job_name, "--format=%F %K %T %r"});
  if (result.status != 0)
    throw Error(fmt::format("squeue failed: {}", printable(std::string(trimmed(result.err)))));
  std::vector<SlurmTask> tasks;
  for (std::string_view line : fields_of(result.out, '\n')) {
    line = trimmed(line);
    const std::vector<std::string_view> words = fields_of(line, ' ');
    if (words.size() < 3) continue;  // such as the line that names a cluster
    const std::string_view reason =
        trimmed(line.substr(words[0].size() + words[1].size() + words[2].size() + 2));
    SlurmTask task{
        {std::string(words[0]), cluster}, 0, std::string(words[2]), printable(std::string(reason))};
    parse_number(words[1], task.index);
    tasks.push_back(std::move(task));
  }
  return tasks;
}

std::optional<std::uint64_t> max_array_index(const std::string& cluster) {
  const std::string config = run_slurm("scontrol", cluster, {"show", "config"}).out;
  const auto setting = [&](std::string_view name) -> std::optional<std::uint64_t> {
    const std::size_t digits =
        config.find_first_not_of(" =", std::min(config.find(name), config.size()) + name.size());
    std::uint64_t value = 0;
    if (digits == config.npos ||
        std::from_chars(&config[digits], config.data() + config.size(), value).ec != std::errc())
      return std::nullopt;
    return value;
  };
  const std::optional<std::uint64_t> size = setting("MaxArraySize");
  if (!size) return std::nullopt;
  if (*size < 2)
    throw Error(fmt::format(
        "this cluster takes no job arrays (MaxArraySize = {}); submit jobs with --shard I/N", *size));
  return std::clamp<std::uint64_t>(setting("max_array_tasks").value_or(*size), 1, *size - 1);
}

}  // namespace gfsim::sweep
