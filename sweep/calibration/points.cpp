#include "sweep/calibration/points.h"

#include <fmt/format.h>

#include <cctype>
#include <cmath>
#include <filesystem>
#include <sstream>

#include "support/io/csv_reader.h"
#include "support/parse.h"
#include "support/resources.h"
#include "support/text.h"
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
    const std::string shipped = resource_dir() + "/traces/" + cell("file");
    if (cell("file").find('/') == std::string::npos && std::filesystem::exists(shipped, failure))
      point.path = shipped;
  }
  if (point.family.empty()) point.family = cell("file");
  std::string measured = cell("measured_us");
  // A comma before three digits may set off thousands, so it stays and is refused.
  if (const std::size_t comma = measured.find(',');
      comma != std::string::npos && measured.size() - comma != 4)
    measured[comma] = '.';
  if (!parse_number(measured, point.measured) || !std::isfinite(point.measured) || point.measured <= 0)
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

// The names of the columns, in lower case and with _ for a space. Titles may stand above them.
std::vector<std::string> read_header(CsvReader& csv, const std::string& path) {
  for (std::vector<std::string> names; csv.next_of_any_width(names);) {
    for (std::string& name : names)
      for (char& c : name)
        c = c == ' ' ? '_' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    if (std::ranges::count(names, "file") == 0) continue;
    if (std::ranges::count(names, "measured_us") == 0)
      csv.lines().fail("the column `measured_us` is missing");
    for (const std::string& name : names) {
      if (!name.empty() && std::ranges::count(names, name) > 1)
        csv.lines().fail(fmt::format("two columns are called `{}`", printable(name)));
    }
    return names;
  }
  throw Error(path + ": no row names the columns `file` and `measured_us`");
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
  const std::vector<std::string> header = read_header(csv, path);
  std::vector<Point> points;
  for (std::vector<std::string> cells; csv.next_of_any_width(cells);) {
    if (cells.size() != header.size())
      csv.lines().fail(
          fmt::format("this row has {} fields and the header has {}", cells.size(), header.size()));
    ByName<std::string> row;
    for (std::size_t i = 0; i < header.size(); ++i) row[header[i]] = cells[i];
    const std::string place = fmt::format("{}:{}", path, csv.lines().number());
    points.push_back(
        at_place(place, [&] { return point_of(row, std::filesystem::path(path).parent_path(), place); }));
    // A family that is typed in two ways would be left out only in half.
    std::string& family = points.back().family;
    family = std::ranges::find_if(points, [&](const Point& point) {
               return equal_ignoring_case(point.family, family);
             })->family;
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
