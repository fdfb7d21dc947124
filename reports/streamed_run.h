#pragma once

#include "reports/recorded_run.h"

namespace gfsim {

// The same as loading the trace and calling record_run, but it simulates while it reads, and may keep less.
// So cores take turns, and the options' callbacks come from other threads.
RecordedRun record_stream(const davinci::Config& config, pto::Reader& reader,
                          davinci::RunOptions options = {}, Keep keep = Keep::program);

}  // namespace gfsim
