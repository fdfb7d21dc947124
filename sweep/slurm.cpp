#include "sweep/slurm.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <thread>

#include "support/line_reader.h"
#include "support/parse.h"
#include "support/process.h"
#include "support/sha256.h"
#include "support/text.h"
#include "sweep/csv.h"
#include "sweep/journal.h"

namespace gfsim::sweep {
namespace {

namespace fs = std::filesystem;

// Whatever the user wrote reaches it as arguments, and so is never read as shell code. It opens its own log,
// because Slurm would expand a % in the folder's name.
constexpr std::string_view job_script = R"(#!/bin/sh
# Arguments: the number of shards, the number of threads or 0, and the command.
shards=$1 threads=$2
shift 2
exec > "shard-$SLURM_ARRAY_TASK_ID.log" 2>&1
[ "$threads" -gt 0 ] || threads=${SLURM_CPUS_ON_NODE:-1}
exec "$@" --jobs "$threads" --shard "$SLURM_ARRAY_TASK_ID/$shards" --csv-out "shard-$SLURM_ARRAY_TASK_ID.csv"
)";

// As squeue names them. In any other state a job will still run, or is running.
constexpr std::array<std::string_view, 10> final_states{
    "BOOT_FAIL", "CANCELLED",     "COMPLETED", "DEADLINE", "FAILED",
    "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "REVOKED",  "TIMEOUT"};

std::string slurm_command(const std::string& name, const std::vector<std::string>& arguments,
                          const std::string& folder = "") {
  if (!find_program(name)) {
    throw Error(
        fmt::format("--slurm needs {}, which is not on PATH; run this on a host that can submit Slurm "
                    "jobs, or use --shard I/N",
                    name));
  }
  // A user's standing filters would hide our jobs from squeue.
  std::vector<std::string> command{"env"};
  for (const char* filter : {"ACCOUNT", "LICENSES", "PARTITION", "QOS", "USERS"}) {
    command.insert(command.end(), {"-u", std::string("SQUEUE_") + filter});
  }
  command.push_back(name);
  command.insert(command.end(), arguments.begin(), arguments.end());
  const ProcessResult result = run_process(command, {.directory = folder});
  if (result.status != 0) throw Error(fmt::format("{} failed: {}", name, trimmed(result.err)));
  return result.out;
}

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

class JobArray {
 public:
  JobArray(const Workload& workload, const SlurmOptions& options)
      : workload_(workload),
        options_(options),
        folder_(fs::absolute(options.folder).lexically_normal()),
        name_("gfsim-" + sha256(folder_.string()).substr(0, 12)),
        shards_(std::min<std::uint64_t>(options.shards, workload.study().space.size())),
        outcomes_(workload.study().rows()) {}

  Outcomes run() {
    const std::vector<std::string> command = shard_command();
    if (poll() > 0) {
      options_.on_note(fmt::format("waiting for the jobs that an earlier run submitted as {}", name_));
      wait();
    }
    std::vector<std::uint64_t> missing;
    for (const auto& [number, why] : collect()) missing.push_back(number);
    if (missing.empty()) return std::move(outcomes_);
    submit(missing, command);
    wait();
    refuse_failures(collect());
    return std::move(outcomes_);
  }

 private:
  std::string file_of(std::uint64_t number, std::string_view extension) const {
    return fmt::format("{}/shard-{}.{}", options_.folder, number, extension);
  }

  // It holds the config's values, so that editing the file while the jobs wait changes nothing.
  std::vector<std::string> shard_command() const {
    const Study& study = workload_.study();
    std::vector<std::string> words{fs::absolute(options_.program), "sweep"};
    for (const std::string& assignment : given_assignments(study.base))
      words.push_back("--set=" + assignment);
    for (const Axis& axis : study.space.axes()) words.push_back("--vary=" + axis.text());
    if (const Sample sample = study.space.sample(); sample.points > 0) {
      words.insert(words.end(),
                   {fmt::format("--sample={}", sample.points), fmt::format("--seed={}", sample.seed)});
    }
    for (const std::string& path : workload_.paths()) {
      if (path == "-" || !fs::is_regular_file(path) || path.starts_with("/dev/std")) {
        throw Error(fmt::format("--slurm: the nodes cannot read the stream {}; save it in a file", path));
      }
      words.insert(words.end(), {"--trace", fs::absolute(path)});
    }
    words.insert(words.end(), options_.sweep_arguments.begin(), options_.sweep_arguments.end());
    return words;
  }

  void submit(const std::vector<std::uint64_t>& numbers, const std::vector<std::string>& command) {
    fs::create_directories(folder_);
    OutputFile script(folder_ / "job.sh");
    script.write(job_script);
    script.commit();
    std::vector<std::string> words;
    if (options_.threads > 0) words.push_back(fmt::format("--cpus-per-task={}", options_.threads));
    words.insert(words.end(), options_.sbatch_arguments.begin(), options_.sbatch_arguments.end());
    words.insert(words.end(), {"--parsable", "--job-name=" + name_, "--array=" + as_ranges(numbers),
                               "--chdir=" + folder_.string(), "--output=/dev/null", "job.sh",
                               std::to_string(shards_), std::to_string(options_.threads)});
    words.insert(words.end(), command.begin(), command.end());
    const std::string reply = slurm_command("sbatch", words, folder_);
    job_ = trimmed(std::string_view(reply).substr(0, reply.find(';')));
    options_.on_note(fmt::format("submitted {} of {} as Slurm job {}, which `scancel {}` stops",
                                 numbers.size(), counted(shards_, "shard"), job_, job_));
  }

  // How many of our tasks have not ended. Slurm forgets a task some minutes after its end.
  std::size_t poll() {
    const std::string listing = slurm_command(
        "squeue", {"--noheader", "--all", "--array", "--states=all", "--name=" + name_, "--format=%F %K %T"});
    std::size_t active = 0;
    for (const std::string_view line : fields_of(listing, '\n')) {
      const std::vector<std::string_view> words = fields_of(trimmed(line), ' ');
      if (words.size() != 3) continue;
      std::uint64_t number = 0;
      if (std::ranges::count(final_states, words[2]) == 0) {
        ++active;
      } else if (words[0] == job_ && parse_number(words[1], number)) {
        states_[number] = words[2];
      }
    }
    return active;
  }

  // Less and less often, to spare the controller.
  void wait() {
    using std::chrono::milliseconds;
    for (milliseconds pause(200);; pause = std::min(pause * 5 / 4, milliseconds(15'000))) {
      std::this_thread::sleep_for(pause);
      const std::size_t active = poll();
      if (active == 0) return;
      options_.on_progress(shards_ - std::min<std::size_t>(active, shards_), shards_);
    }
  }

  // Reads the shards that are there, and returns what is wrong with each of the others.
  std::map<std::uint64_t, std::string> collect() {
    std::map<std::uint64_t, std::string> faults;
    for (std::uint64_t number = 1; number <= shards_; ++number) {
      try {
        read_shard(file_of(number, "csv"), workload_.study(), {number, shards_}, workload_.identity(),
                   outcomes_);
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
                    counted(shards_, "shard"), job_);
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

  const Workload& workload_;
  const SlurmOptions& options_;
  fs::path folder_;
  std::string name_, job_;  // the name is the same in every run that uses the folder
  std::uint64_t shards_;
  Outcomes outcomes_;
  std::map<std::uint64_t, std::string> states_;  // of the tasks that were seen to end
};

}  // namespace

Outcomes run_on_slurm(const Workload& workload, const SlurmOptions& options) {
  return JobArray(workload, options).run();
}

std::string shard_folder(const std::string& output, const std::string& identity, std::uint64_t shards) {
  return fmt::format("{}.shards-{}", is_file_output(output) ? output : "sweep",
                     sha256(identity + std::to_string(shards)).substr(0, 8));
}

}  // namespace gfsim::sweep
