// A sweep's results as CSV: whole, or in shards that are merged.
#pragma once

#include "support/output.h"
#include "sweep/study.h"

namespace gfsim::sweep {

// The columns are trace, each varied key, and Outcome::columns.
void write_csv(const Study& study, const Outcomes& outcomes, TextSink& out);

// The shard's rows, with a last column whose first cell describes the sweep, so a merge needs nothing else.
void write_shard(const Study& study, const Outcomes& outcomes, Shard shard, const std::string& identity,
                 TextSink& out);

// Puts the rows of a file into `outcomes`. Any other file than that whole shard of that sweep is an Error.
void read_shard(const std::string& path, const Study& study, Shard shard, const std::string& identity,
                Outcomes& outcomes);

struct Merged {
  Study study;
  Outcomes outcomes;
};

// In any order. A shard that is missing, repeated, cut or of another sweep is an Error that names it.
Merged merge(const std::vector<std::string>& paths);

// The keys that were given, as `--set` takes them. They make the same config of the defaults.
std::vector<std::string> given_assignments(const davinci::Config& config);

}  // namespace gfsim::sweep
