#include "reports/html/run_data.h"

namespace gfsim {

nlohmann::ordered_json diff_data(const analysis::Diff&, std::span<Highlights>, Omissions&) { return {}; }

}  // namespace gfsim
