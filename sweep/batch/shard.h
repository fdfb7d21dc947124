// A sweep's results in parts, each a CSV file.
#pragma once

#include "support/output.h"
#include "sweep/study.h"

namespace gfsim::sweep {

// The shard's rows, with a last column whose first cell describes the sweep, so a merge needs nothing else.
void write_shard(const Results& results, Shard shard, const std::string& identity, TextSink& out);

// Adds a file's rows to `results`. Any other file than that whole shard of that sweep is an Error.
void read_shard(const std::string& path, Shard shard, const std::string& identity, Results& results);

// In any order. A shard that is missing, repeated, cut or of another sweep is an Error that names it.
Results merge(const std::vector<std::string>& paths, std::span<const ModelPtr> models);

}  // namespace gfsim::sweep
