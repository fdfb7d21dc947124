// The traces of a study, each decoded once for all its points.
#pragma once

#include "sim/machine.h"
#include "sweep/study.h"
#include "topologies/davinci/program.h"

namespace gfsim::sweep {

class Workload {
 public:
  // There is a path for each of the study's traces. The study outlives the workload.
  Workload(const Study& study, std::vector<std::string> paths, unsigned threads);

  const Study& study() const { return study_; }
  const std::vector<std::string>& paths() const { return paths_; }
  // A digest of all that decides the outcomes: gfsim's version, the model, the config, the points and what
  // the traces hold. Their names, formats and compression play no part.
  const std::string& identity() const { return identity_; }
  std::vector<std::string> notes() const;

  // From any thread. A deadlock or an invalid config is an outcome, and no Error.
  Outcome simulate(std::size_t row, const BackendChoice& backend) const;

 private:
  const Study& study_;
  std::vector<std::string> paths_;
  std::vector<davinci::Programs> programs_;  // by trace
  std::string identity_;
};

}  // namespace gfsim::sweep
