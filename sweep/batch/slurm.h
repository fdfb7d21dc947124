// Runs a sweep's shards as a Slurm job array, on nodes that see the same files under the same paths.
#pragma once

#include <chrono>

#include "sweep/simulator.h"

namespace gfsim::sweep {

struct SlurmOptions {
  // `gfsim sweep` with the options that name the model, the inputs and the seed. It runs in the folder.
  std::vector<std::string> command;
  std::map<std::string, std::string> files = {};  // the text of any that it needs there, by name
  // Holds the job script and each shard's log and rows. The caller removes it once the results are safe.
  std::string folder = {};
  std::uint64_t shards = 16;  // at most one for each point
  std::vector<std::string> sbatch_arguments = {};
  unsigned threads = 0;  // of a shard; 0 for as many as Slurm gives it processors
  std::chrono::milliseconds patience = std::chrono::minutes(15);  // with an squeue that keeps failing
  std::function<void(std::size_t finished, std::size_t shards)> on_progress = [](std::size_t, std::size_t) {};
  std::function<void(std::string_view message)> on_note = [](std::string_view) {};
};

// Waits for jobs that an earlier call left, submits the shards that the folder still lacks, and waits for
// those. Shards that fail are an Error that names each, with its state and log. So is a job that cannot
// start.
Results run_on_slurm(const Simulator& simulator, const SlurmOptions& options);

// A folder for this sweep alone: beside `output` if that is a regular file, or else in the current one.
std::string shard_folder(const std::string& output, const std::string& identity, std::uint64_t shards);

}  // namespace gfsim::sweep
