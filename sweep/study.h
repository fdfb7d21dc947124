// What a sweep simulates, and what comes of it.
#pragma once

#include <optional>

#include "sim/types.h"
#include "sweep/space.h"

namespace gfsim::sweep {

inline constexpr std::size_t max_traces = 1000;

// Every point on every trace. Rows go trace by trace, and within a trace point by point.
struct Study {
  // No trace, or too many rows, is an Error.
  Study(const davinci::Config& base, Space space, std::vector<std::string> traces);

  std::size_t rows() const { return traces.size() * space.size(); }
  std::size_t row_of(std::size_t trace, std::size_t point) const { return trace * space.size() + point; }
  std::size_t trace_of(std::size_t row) const { return row / space.size(); }
  std::size_t point_of(std::size_t row) const { return row % space.size(); }
  davinci::Config config(std::size_t point) const { return space.config(base, point); }
  // A sentence for each varied key that cannot affect a run.
  std::vector<std::string> notes() const;

  davinci::Config base;
  Space space;
  std::vector<std::string> traces;  // what results call them
};

// One row's result.
struct Outcome {
  enum class Status : std::uint8_t { pending, ok, deadlock, invalid };
  static constexpr std::array<std::string_view, 4> status_names{"pending", "ok", "deadlock", "invalid"};

  static std::vector<std::string> columns();
  std::vector<std::string> cells() const;
  // Empty if `cells` could not have given them.
  static std::optional<Outcome> from_cells(std::span<const std::string> cells);

  bool ok() const { return status == Status::ok; }
  bool pending() const { return status == Status::pending; }
  bool operator==(const Outcome&) const = default;

  Status status = Status::pending;
  Time cycles = 0;
  std::array<double, pto::engine_names.size()> utilization{};  // to six decimals
  std::string reason;                                          // one line, unless it is ok
};
using Outcomes = std::vector<Outcome>;  // by row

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
