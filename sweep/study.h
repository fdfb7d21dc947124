// What a sweep simulates, and what comes of it.
#pragma once

#include <optional>

#include "backends/run/result.h"
#include "sweep/input.h"
#include "sweep/points/space.h"

namespace gfsim::sweep {

inline constexpr std::size_t max_traces = 1000;

// Every point on every trace, which may also be a program or tokens. Rows go trace by trace, and within a
// trace point by point.
struct Study {
  // No trace, or too many rows, is an Error.
  Study(Config base, Space space, std::vector<std::string> traces);

  std::size_t rows() const { return traces.size() * space.size(); }
  std::size_t row_of(std::size_t trace, std::size_t point) const { return trace * space.size() + point; }
  std::size_t trace_of(std::size_t row) const { return row / space.size(); }
  std::size_t point_of(std::size_t row) const { return row % space.size(); }
  // A value outside its key's range is an Error.
  Config config(const Point& point) const;
  Arguments arguments(const Point& point) const;
  // The config with every key at its largest value, with every key at its smallest, and each of these two
  // with one key at its other end or at another word. These few show what the points can differ in, however
  // many there are.
  std::vector<Config> extremes() const;
  // A sentence for each varied key that cannot affect a run.
  std::vector<std::string> notes() const;

  Config base;
  Space space;
  std::vector<std::string> traces;           // what results call them
  std::vector<std::string> lane_kinds = {};  // those whose utilization is reported
};

// One row's result.
struct Outcome {
  enum class Status : std::uint8_t { pending, ok, deadlock, invalid, unfinished };
  static constexpr std::array<std::string_view, 5> status_names{"pending", "ok", "deadlock", "invalid",
                                                                "unfinished"};

  static std::vector<std::string> columns(const std::vector<std::string>& lane_kinds);
  std::vector<std::string> cells(std::size_t lane_kinds) const;
  // Empty if `cells` could not have given them.
  static std::optional<Outcome> from_cells(std::span<const std::string> cells);

  std::string_view status_name() const { return status_names[static_cast<std::size_t>(status)]; }
  bool ok() const { return status == Status::ok; }
  bool pending() const { return status == Status::pending; }
  bool operator==(const Outcome&) const = default;

  Status status = Status::pending;
  Time cycles = 0;
  std::vector<double> utilization = {};  // if it is ok: by the study's kinds of lane, to six decimals
  std::string reason = {};               // one line, unless it is ok
};
using Outcomes = std::vector<Outcome>;  // by row

// For each trace and kind of caveat, the worst that any row had.
class Caveats {
 public:
  // Whether it is the worst so far. The order of the calls does not change what is kept.
  bool add(std::size_t trace, const Caveat& caveat);
  auto begin() const { return worst_.begin(); }
  auto end() const { return worst_.end(); }

 private:
  std::map<std::pair<std::size_t, std::string>, Caveat> worst_;  // by trace and name
};

struct Results {
  Study study;
  Outcomes outcomes = Outcomes(study.rows());
  Caveats caveats = {};
};

// Shards take the points in turn.
struct Shard {
  // "2/8". Shard N of N may also be written 0/N, so schedulers can count from either 0 or 1.
  static Shard parse(std::string_view text);
  std::string text() const { return std::to_string(number) + "/" + std::to_string(count); }
  // In order.
  std::vector<std::size_t> rows(const Study& study) const;

  std::uint64_t number = 1, count = 1;
};

}  // namespace gfsim::sweep
