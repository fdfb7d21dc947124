// The few things that a sweep asks of Slurm's commands.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace gfsim::sweep {

// What the user's options for sbatch, and its variables in the environment, say about things that we set too.
struct SbatchOptions {
  explicit SbatchOptions(const std::vector<std::string>& arguments);

  std::vector<std::string> arguments;  // without --array
  std::string throttle;                // "%4", or empty
  std::set<std::string> clusters;
};

struct SlurmJob {
  static SlurmJob parse(std::string_view reply);  // of sbatch --parsable: "123" or "123;cluster"
  std::string cancel_command() const;

  std::string id, cluster;
};

struct SlurmTask {
  bool has_ended() const;
  // Whether it waits for more than its turn, and whether it does so until someone changes the job or the
  // cluster.
  bool is_held_up() const;
  bool cannot_start() const;

  SlurmJob job;
  std::uint64_t index = 0;
  std::string state, reason;
};

// A command that is missing is an Error. So is a failure of any of those below.
void require_slurm();
SlurmJob submit_job(const std::vector<std::string>& arguments, const std::string& folder);
// Slurm forgets a task some minutes after its end. The cluster is empty for the default one.
std::vector<SlurmTask> list_tasks(const std::string& job_name, const std::string& cluster);
// The highest index of an array that counts from 1; empty if Slurm does not say.
std::optional<std::uint64_t> max_array_index(const std::string& cluster);

}  // namespace gfsim::sweep
