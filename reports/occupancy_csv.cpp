#include "reports/occupancy_csv.h"

#include <fmt/format.h>

namespace gfsim {
namespace {

constexpr std::string_view occupancy_header = "block,name,capacity,mean,peak,cycles_full,tokens\n";

void write_occupancy_rows(std::uint32_t block, const std::vector<Occupancy>& rows, TextSink& out) {
  for (const Occupancy& row : rows) {
    out.write(fmt::format("{},{},{},{:.6f},{},{},{}\n", block, row.name, row.capacity, row.mean, row.peak,
                          row.cycles_full, row.tokens));
  }
}

}  // namespace

void write_occupancy_csv(const davinci::RunResult& result, TextSink& out) {
  out.write(occupancy_header);
  for (const davinci::CoreResult& core : result.cores) write_occupancy_rows(core.block, core.occupancy, out);
}

void write_occupancy_csv(const std::vector<Occupancy>& rows, TextSink& out) {
  out.write(occupancy_header);
  write_occupancy_rows(0, rows, out);
}

}  // namespace gfsim
