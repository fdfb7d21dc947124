// Reference dumps and timestamp CSVs.
#include "oracle/observations.h"
#include "tests/fuzz/fuzz.h"

using namespace gfsim;

namespace {

void check_observations(const std::string& text) {
  for (const auto& read :
       {fuzz::unless_refused([&] { return oracle::read_dump({text, "dump"}, 1); }),
        fuzz::unless_refused([&] { return oracle::read_timestamps_csv({text, "csv"}); })}) {
    if (!read) continue;
    for (const oracle::Observation& row : read->rows) {
      fuzz::insist(static_cast<std::size_t>(row.engine) < pto::engine_names.size(),
                   "the engine is a known one");
    }
  }
}

}  // namespace

GFSIM_FUZZER(check_observations)
