#include "sweep/calibration/points.h"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <sstream>

#include "support/io/csv_reader.h"
#include "support/parse.h"
#include "support/resources.h"
#include "traces/feed/chip/program.h"

namespace gfsim::calibration {
namespace {

auto at_place(const std::string& place, auto&& act) {
  try {
    return act();
  } catch (const Error& error) {
    throw Error(place + ": " + error.what());
  }
}

Point point_of(const ByName<std::string>& row, const std::filesystem::path& folder,
               const std::string& place) {
  const auto cell = [&](std::string_view column) {
    const auto found = row.find(column);
    return found == row.end() ? std::string() : found->second;
  };
  const auto read_count = [&](std::string_view column, auto& count) {
    if (!cell(column).empty() && (!parse_number(cell(column), count) || count == 0))
      throw Error(fmt::format("`{}` must be a whole number above 0, not '{}'", column, cell(column)));
  };
  if (cell("file").empty()) throw Error("`file` is empty");
  Point point{cell("id").empty() ? cell("file") : cell("id"), cell("family"), folder / cell("file"), place};
  if (std::error_code failure; !std::filesystem::exists(point.path, failure)) {
    if (const std::string shipped = local_or_shipped(cell("file"), "traces"); shipped != cell("file"))
      point.path = shipped;
  }
  if (point.family.empty()) point.family = cell("file");
  if (!parse_number(cell("measured_us"), point.measured) || !std::isfinite(point.measured) ||
      point.measured <= 0)
    throw Error(fmt::format("`measured_us` must be a number above 0, not '{}'", cell("measured_us")));
  read_count("blocks", point.blocks);
  read_count("cores", point.cores);
  std::istringstream args(cell("args"));
  for (std::string arg; args >> arg;) {
    const std::size_t equals = arg.find('=');
    if (equals == std::string::npos)
      throw Error("`args` takes NAME=VALUE, with spaces between, not '" + arg + "'");
    pto::set_launch_key(point.launch, "arg." + arg.substr(0, equals), arg.substr(equals + 1));
  }
  for (const auto& [column, key] :
       {std::pair("mhz", "clock.mhz"), {"contending", "chip.contending"}, {"l2", "l2.start"}})
    if (!cell(column).empty()) point.settings.emplace_back(key, cell(column));
  if (const std::string includes = cell("includes"); includes == "launch" || includes == "task") {
    point.settings.emplace_back("launch.included", includes == "launch" ? "true" : "false");
  } else if (!includes.empty()) {
    throw Error("`includes` must be launch or task, not '" + includes + "'");
  }
  return point;
}

// A trace holds all its blocks, so only a program is told how many there are.
std::unique_ptr<pto::Reader> open_input(const Point& point) {
  pto::Launch launch = point.launch;
  if (launch.empty()) {
    std::unique_ptr<pto::Reader> reader = pto::open_trace(point.path);
    if (reader->format() != pto::Format::assembly) return reader;
  }
  if (point.blocks != 0) pto::set_launch_key(launch, "blocks", std::to_string(point.blocks));
  return pto::open_trace(point.path, launch);
}

}  // namespace

std::vector<Point> read_points(const std::string& path) {
  CsvReader csv{InputFile(path)};
  std::vector<std::string> header, cells;
  csv.next(header);
  for (const char* column : {"file", "measured_us"}) {
    if (std::ranges::count(header, column) != 1)
      throw Error(fmt::format("{}:1: the first row must name the column `{}`, once", path, column));
  }
  std::vector<Point> points;
  while (csv.next(cells)) {
    ByName<std::string> row;
    for (std::size_t i = 0; i < header.size(); ++i) row[header[i]] = cells[i];
    const std::string place = fmt::format("{}:{}", path, csv.lines().number());
    points.push_back(
        at_place(place, [&] { return point_of(row, std::filesystem::path(path).parent_path(), place); }));
  }
  if (points.empty()) throw Error(path + " has no points");
  return points;
}

Experiment::Experiment(const Point& point, const Config& config) : point_(point) {
  at_place(point.place, [&] {
    const FrozenGraph graph = config.elaborate();
    if (graph->description.clock_mhz == 0 && as_measured(config).elaborate()->description.clock_mhz == 0)
      throw Error("the machine has no clock to give microseconds; set clock.mhz");
    workload_ = Workload::of_trace(*open_input(point), {&graph, 1});
  });
}

Config Experiment::as_measured(Config config) const {
  for (const auto& [key, text] : point_.settings)
    if (config.find(key) != nullptr) config.set_text(key, text);
  if (point_.cores != 0 && workload_.chip && config.find("chip.groups") != nullptr) {
    const Word each = workload_.chip->blocks_for_each_core();
    config.set("chip.groups", (point_.cores + each - 1) / each);
  }
  return config;
}

RunResult Experiment::run(Config config, const BackendChoice& backend) const {
  return at_place(point_.place, [&] {
    RunResult result = gfsim::run(as_measured(std::move(config)), workload_, {.backend = backend});
    if (result.deadlock) throw Error(result.deadlock->text());
    if (result.cycles == 0) throw Error(point_.path + " has no records");
    return result;
  });
}

double Experiment::microseconds(const Config& config, const BackendChoice& backend) const {
  return run(config, backend).microseconds().value_or(0);
}

}  // namespace gfsim::calibration
