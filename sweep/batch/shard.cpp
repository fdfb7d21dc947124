#include "sweep/batch/shard.h"

#include <fmt/format.h>

#include "support/error.h"
#include "support/io/csv_reader.h"
#include "support/text.h"
#include "sweep/batch/shard_description.h"
#include "sweep/output/csv.h"

namespace gfsim::sweep {
namespace {

constexpr std::string_view shard_column = "shard", utilization_suffix = "_utilization";

class ShardFile {
 public:
  ShardFile(const std::string& path, std::span<const ModelPtr> models) : rows_(InputFile(path)) {
    if (!rows_.next(header_) || header_.front() != "trace" || header_.back() != shard_column) {
      throw Error(path + " is not a shard, as `gfsim sweep --shard I/N --csv-out FILE` writes one");
    }
    if (!rows_.next(cells_)) return;
    try {
      description_.emplace(ShardDescription::parse(cells_.back(), models));
    } catch (const Error& error) {
      fail(std::string("shard: ") + error.what());
    }
  }

  // Empty if it has no rows, as with the last shards if there are more shards than points.
  const std::optional<ShardDescription>& description() const { return description_; }

  Study study() const {
    Study study = description_->study();
    for (std::size_t column = 1 + study.space.axes().size(); column < header_.size(); ++column) {
      const std::string& name = header_[column];
      if (name.ends_with(utilization_suffix))
        study.lane_kinds.push_back(name.substr(0, name.size() - utilization_suffix.size()));
    }
    return study;
  }

  // Returns what the file calls the traces.
  Cells read(Results& results) {
    const Study& study = results.study;
    for (const auto& [about, caveat] : description_->caveats) results.caveats.add(about.first, caveat);
    header_.pop_back();
    if (header_ != header_cells(study)) fail("the columns are not those of this sweep");
    Cells names(study.traces.size());
    const std::size_t axes = study.space.axes().size();
    bool more = true;
    for (const std::size_t row : description_->shard.rows(study)) {
      if (!more) fail("the shard ends before its last row");
      names[study.trace_of(row)] = cells_[0];
      for (std::size_t axis = 0; axis < axes; ++axis) {
        const std::string due = study.space.value_text(study.point_of(row), axis);
        if (!equal_ignoring_case(cells_[1 + axis], due)) {
          fail(fmt::format("{}: {} is due here; rows are missing or out of order", header_[1 + axis], due));
        }
      }
      const auto outcome = Outcome::from_cells(std::span(cells_).subspan(1 + axes, cells_.size() - axes - 2));
      if (!outcome) fail("the status, cycles or utilizations are damaged");
      results.outcomes[row] = *outcome;
      more = rows_.next(cells_);
    }
    if (more) fail("this row is past the shard's last; give each shard as a file of its own");
    return names;
  }

 private:
  [[noreturn]] void fail(const std::string& message) const { rows_.lines().fail(message); }

  CsvReader rows_;
  Cells header_, cells_;
  std::optional<ShardDescription> description_;
};

void refuse_missing_shards(const std::map<std::uint64_t, std::string>& seen, std::uint64_t count,
                           std::size_t points) {
  constexpr std::size_t max_named = 20;
  const std::uint64_t needed = std::min<std::uint64_t>(count, points);
  std::string names;
  std::size_t missing = 0;
  for (std::uint64_t number = 1; number <= needed; ++number) {
    if (seen.contains(number) || ++missing > max_named) continue;
    names += (missing > 1 ? ", " : "") + Shard{number, count}.text();
    if (number == count) names += fmt::format(" (also written 0/{})", count);
  }
  if (missing == 0) return;
  throw Error(
      fmt::format("{} missing: {}{}", counted(missing, "shard"), names, missing > max_named ? ", ..." : ""));
}

}  // namespace

void write_shard(const Results& results, Shard shard, const std::string& identity, TextSink& out) {
  const auto write = [&](Cells cells, std::string_view last) {
    cells.emplace_back(last);
    write_cells(cells, out);
  };
  write(header_cells(results.study), shard_column);
  std::string description = describe_shard(results, shard, identity);
  for (const std::size_t row : shard.rows(results.study)) {
    write(row_cells(results.study, results.outcomes, row), description);
    description.clear();
  }
}

void read_shard(const std::string& path, Shard shard, const std::string& identity, Results& results) {
  ShardFile file(path, {&results.study.base.shared_model(), 1});
  const auto& found = file.description();
  if (!found || found->identity != identity || found->shard.text() != shard.text()) {
    throw Error(fmt::format("{} is not shard {} of this model, points and traces", path, shard.text()));
  }
  file.read(results);
}

Results merge(const std::vector<std::string>& paths, std::span<const ModelPtr> models) {
  std::optional<Results> merged;
  std::string identity;
  std::uint64_t count = 0;
  std::map<std::uint64_t, std::string> seen;
  for (const std::string& path : paths) {
    ShardFile file(path, models);
    const auto& found = file.description();
    if (!found) continue;
    const Shard shard = found->shard;
    if (!merged) {
      merged.emplace(Results{file.study()});
      identity = found->identity;
      count = shard.count;
    } else if (found->identity != identity || shard.count != count) {
      throw Error(fmt::format("{} and {} are shards of different sweeps: {}", seen.begin()->second, path,
                              shard.count != count
                                  ? "the numbers of shards differ"
                                  : "the configs, points, traces or versions of gfsim differ"));
    }
    if (!seen.emplace(shard.number, path).second) {
      throw Error(fmt::format("{} and {} are both shard {}", seen[shard.number], path, shard.text()));
    }
    Cells names = file.read(*merged);
    if (shard.number == 1) merged->study.traces = std::move(names);
  }
  if (!merged) throw Error("none of these shards has a row; shard 1 is missing");
  refuse_missing_shards(seen, count, merged->study.space.size());
  return std::move(*merged);
}

}  // namespace gfsim::sweep
