#include "sweep/batch/slurm.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <fstream>
#include <ranges>
#include <thread>

#include "support/error.h"
#include "support/io/line_reader.h"
#include "support/sha256.h"
#include "support/text.h"
#include "sweep/batch/journal.h"
#include "sweep/batch/shard.h"
#include "sweep/batch/slurm_client.h"

namespace gfsim::sweep {
namespace {

namespace fs = std::filesystem;

// Whatever the user wrote reaches it as arguments, and so is never read as shell code. It opens its own log,
// because Slurm would expand a % in the folder's name.
constexpr std::string_view job_script = R"(#!/bin/sh
# Arguments: the number of shards, the number of threads or 0, the shards before this array, and the command.
shards=$1 threads=$2 shard=$(($3 + SLURM_ARRAY_TASK_ID))
shift 3
exec > "shard-$shard.log" 2>&1
[ "$threads" -gt 0 ] || threads=${SLURM_CPUS_ON_NODE:-1}
exec "$@" --jobs "$threads" --shard "$shard/$shards" --csv-out "shard-$shard.csv"
)";

// Has a line for each cluster that took a job, for a later run that must find it.
constexpr std::string_view clusters_file = "clusters";

// "1-3,7"
std::string as_ranges(const std::vector<std::uint64_t>& numbers) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    ranges.push_back(first == last ? std::to_string(numbers[first])
                                   : fmt::format("{}-{}", numbers[first], numbers[last]));
  }
  return fmt::to_string(fmt::join(ranges, ","));
}

// Empty if the log is missing or unreadable, as after a job that never started.
std::string last_line_of(const std::string& log) {
  std::string last;
  try {
    LineReader lines{InputFile(log)};
    while (const auto line = lines.next()) last = trimmed(*line).empty() ? last : std::string(*line);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
  return printable(last);
}

// Sleeps longer each time, to spare the controller.
class Backoff {
 public:
  void sleep() {
    std::this_thread::sleep_for(pause_);
    pause_ = std::min(pause_ * 5 / 4, std::chrono::milliseconds(15'000));
  }

 private:
  std::chrono::milliseconds pause_{200};
};

class ShardJobs {
 public:
  ShardJobs(const Simulator& simulator, const SlurmOptions& options)
      : identity_(simulator.identity()),
        options_(options),
        sbatch_(options.sbatch_arguments),
        folder_(fs::absolute(options.folder).lexically_normal()),
        name_("gfsim-" + sha256(folder_.string()).substr(0, 12)),
        shards_(std::min<std::uint64_t>(options.shards, simulator.study().space.size())),
        results_{simulator.study()} {}

  Results run() {
    require_slurm();
    wait_for_earlier_jobs();
    const std::map<std::uint64_t, std::string> missing = collect();
    if (missing.empty()) return std::move(results_);
    write_files();
    for (const auto& [offset, indices] : arrays_of(missing)) {
      submit(offset, indices);
      if (!sbatch_.throttle.empty()) wait();  // a throttle holds only within one array
    }
    if (sbatch_.throttle.empty()) wait();
    refuse_failures(collect());
    return std::move(results_);
  }

 private:
  std::string file_of(std::uint64_t number, std::string_view extension) const {
    return fmt::format("{}/shard-{}.{}", options_.folder, number, extension);
  }

  void write_files() const {
    fs::create_directories(folder_);
    std::map<std::string, std::string> files = options_.files;
    files.emplace("job.sh", job_script);
    for (const auto& [name, text] : files) {
      OutputFile file(folder_ / name);
      file.write(text);
      file.commit();
    }
  }

  // The indices of each array, by the number of shards before it.
  std::map<std::uint64_t, std::vector<std::uint64_t>> arrays_of(
      const std::map<std::uint64_t, std::string>& shards) const {
    std::uint64_t size = shards_;
    for (const std::string& cluster : sbatch_.clusters)
      size = std::min(size, max_array_index(cluster).value_or(size));
    std::map<std::uint64_t, std::vector<std::uint64_t>> arrays;
    for (const auto& [number, why] : shards)
      arrays[(number - 1) / size * size].push_back((number - 1) % size + 1);
    if (arrays.size() > 1) {
      options_.on_note(
          fmt::format("the cluster's MaxArraySize allows {} in an array, so they go in {} arrays",
                      counted(size, "shard"), arrays.size()));
    }
    return arrays;
  }

  void submit(std::uint64_t offset, const std::vector<std::uint64_t>& indices) {
    std::vector<std::string> words;
    if (options_.threads > 0) words.push_back(fmt::format("--cpus-per-task={}", options_.threads));
    words.insert(words.end(), sbatch_.arguments.begin(), sbatch_.arguments.end());
    words.insert(words.end(),
                 {"--parsable", "--job-name=" + name_, "--array=" + as_ranges(indices) + sbatch_.throttle,
                  "--chdir=" + folder_.string(), "--output=/dev/null", "job.sh", std::to_string(shards_),
                  std::to_string(options_.threads), std::to_string(offset)});
    words.insert(words.end(), options_.command.begin(), options_.command.end());
    const Study& study = results_.study;
    for (const Axis& axis : study.space.axes()) words.push_back("--vary=" + axis.text());
    if (const Sample sample = study.space.sample(); sample.points > 0)
      words.push_back(fmt::format("--sample={}", sample.points));

    const SlurmJob job = submit_job(words, folder_);
    offsets_[job.id] = offset;
    for (const std::string& cluster : job.cluster.empty() ? sbatch_.clusters : std::set{job.cluster}) {
      if (clusters_.insert(cluster).second)
        std::ofstream(folder_ / clusters_file, std::ios::app) << cluster << '\n';
    }
    options_.on_note(fmt::format("submitted {} of {} as Slurm job {}, which `{}` stops", indices.size(),
                                 counted(shards_, "shard"), job.id, job.cancel_command()));
  }

  void wait_for_earlier_jobs() {
    if (!fs::exists(folder_)) return;
    std::ifstream lines(folder_ / clusters_file);
    for (std::string cluster; std::getline(lines, cluster);) clusters_.insert(cluster);
    // The earlier run may have been killed before it heard where its job went.
    const std::set<std::string> clusters = clusters_.empty() ? sbatch_.clusters : clusters_;
    if (poll(clusters) == 0) return;
    options_.on_note(fmt::format("waiting for the jobs that an earlier run submitted as {}", name_));
    wait(clusters);
  }

  void wait() { wait(clusters_); }
  void wait(const std::set<std::string>& clusters) {
    for (Backoff backoff;;) {
      backoff.sleep();
      const std::size_t active = poll(clusters);
      if (active == 0) return;
      options_.on_progress(std::min<std::size_t>(states_.size(), shards_), shards_);
    }
  }

  // How many of our tasks have not ended.
  std::size_t poll(const std::set<std::string>& clusters) {
    std::size_t active = 0;
    for (const std::string& cluster : clusters) {
      for (const SlurmTask& task : list_patiently(cluster)) {
        if (task.has_ended() && offsets_.contains(task.job.id))
          states_[offsets_[task.job.id] + task.index] = task.state;
        if (task.has_ended()) continue;
        ++active;
        if (task.cannot_start()) {
          throw Error(
              fmt::format("Slurm job {} cannot start: {}. Stop it with `{}` and change the --sbatch options, "
                          "or have it changed and run this again",
                          task.job.id, task.reason, task.job.cancel_command()));
        }
        if (task.is_held_up() && reasons_.insert(task.reason).second)
          options_.on_note(fmt::format("Slurm job {} is pending: {}", task.job.id, task.reason));
      }
    }
    return active;
  }

  // A busy controller times out now and then.
  std::vector<SlurmTask> list_patiently(const std::string& cluster) {
    const auto deadline = std::chrono::steady_clock::now() + options_.patience;
    for (Backoff backoff;; backoff.sleep()) {
      try {
        return list_tasks(name_, cluster);
      } catch (const Error& error) {
        if (std::chrono::steady_clock::now() >= deadline)
          throw Error(
              fmt::format("{}; any jobs run on, and the same command waits for them again", error.what()));
        if (reasons_.insert(error.what()).second)
          options_.on_note(fmt::format("{}; trying again", error.what()));
      }
    }
  }

  // Reads the shards that are there, and returns what is wrong with each of the others.
  std::map<std::uint64_t, std::string> collect() {
    std::map<std::uint64_t, std::string> faults;
    for (std::uint64_t number = 1; number <= shards_; ++number) {
      try {
        read_shard(file_of(number, "csv"), {number, shards_}, identity_, results_);
      } catch (const Error& error) {
        faults[number] = error.what();
      }
    }
    return faults;
  }

  void refuse_failures(const std::map<std::uint64_t, std::string>& faults) {
    if (faults.empty()) return;
    std::string message =
        fmt::format("{} of {} failed in Slurm job {}; the same command runs only those again", faults.size(),
                    counted(shards_, "shard"), fmt::join(std::views::keys(offsets_), ", "));
    for (const auto& [number, why] : faults) {
      const std::string state = states_.contains(number) ? states_[number] : "ended";
      const std::string log = file_of(number, "log"), last = last_line_of(log);
      message += fmt::format("\n  shard {}: {}", Shard{number, shards_}.text(), state);
      if (state == "COMPLETED") {
        message += ", but " + why;
      } else if (!last.empty()) {
        message += fmt::format("; {} ends: {}", log, last);
      }
    }
    throw Error(message);
  }

  const std::string& identity_;
  const SlurmOptions& options_;
  SbatchOptions sbatch_;
  fs::path folder_;
  std::string name_;  // of the jobs; the same in every run that uses the folder
  std::uint64_t shards_;
  Results results_;
  std::set<std::string> clusters_;                // that have our jobs
  std::map<std::string, std::uint64_t> offsets_;  // by job: the shards before its array
  std::map<std::uint64_t, std::string> states_;   // of the shards that were seen to end
  std::set<std::string> reasons_;                 // for waiting, which the user has heard
};

}  // namespace

Results run_on_slurm(const Simulator& simulator, const SlurmOptions& options) {
  return ShardJobs(simulator, options).run();
}

std::string shard_folder(const std::string& output, const std::string& identity, std::uint64_t shards) {
  return fmt::format("{}.shards-{}", is_file_output(output) ? output : "sweep",
                     sha256(identity + std::to_string(shards)).substr(0, 8));
}

}  // namespace gfsim::sweep
