#include "sweep/csv.h"

#include <fmt/format.h>

#include <map>

#include "support/csv_reader.h"
#include "support/error.h"
#include "support/parse.h"
#include "support/text.h"

namespace gfsim::sweep {
namespace {

using Cells = std::vector<std::string>;

constexpr std::string_view shard_column = "shard";
constexpr std::string_view shard_format = "gfsim-shard-1";

// A spreadsheet would take such a name for a formula. With ./ before it, it is still the same file.
std::string trace_cell(const std::string& name) {
  if (name == "-") return "<stdin>";
  return (name.find_first_of("=+-@") == 0 ? "./" : "") + printable(name);
}

void write_cells(const Cells& cells, TextSink& out) {
  std::string line;
  for (const std::string& cell : cells) {
    const bool quoted = cell.find_first_of(",;\"") != std::string::npos || trimmed(cell) != cell;
    if (quoted) line += '"';
    for (const char c : cell) line.append(c == '"' ? 2 : 1, c);
    line += quoted ? "\"," : ",";
  }
  line.back() = '\n';
  out.write(line);
}

Cells header_cells(const Study& study) {
  Cells cells{"trace"};
  for (const Axis& axis : study.space.axes()) cells.emplace_back(axis.spec().name);
  std::ranges::move(Outcome::columns(), std::back_inserter(cells));
  return cells;
}

Cells row_cells(const Study& study, const Outcomes& outcomes, std::size_t row) {
  Cells cells{trace_cell(study.traces[study.trace_of(row)])};
  for (std::size_t axis = 0; axis < study.space.axes().size(); ++axis) {
    cells.push_back(study.space.value_text(study.point_of(row), axis));
  }
  std::ranges::move(outcomes[row].cells(), std::back_inserter(cells));
  return cells;
}

// Words: the format, the shard, the identity, the numbers of traces and of sampled points, the seed, and
// then set:KEY=VALUE or vary:KEY=VALUES.
constexpr std::size_t shard_word = 1, identity_word = 2, traces_word = 3, sample_word = 4, seed_word = 5;

std::string describe_sweep(const Study& study, Shard shard, const std::string& identity) {
  std::string text = fmt::format("{} {} {} {} {} {}", shard_format, shard.text(), identity,
                                 study.traces.size(), study.space.sample().points, study.space.sample().seed);
  for (const std::string& assignment : given_assignments(study.base)) text += " set:" + assignment;
  for (const Axis& axis : study.space.axes()) text += " vary:" + axis.text();
  return text;
}

class ShardFile {
 public:
  explicit ShardFile(const std::string& path) : rows_(InputFile(path)) {
    if (!rows_.next(header_) || header_.front() != "trace" || header_.back() != shard_column) {
      throw Error(path + " is not a shard, as `gfsim sweep --shard I/N --csv-out FILE` writes one");
    }
    if (!rows_.next(cells_)) return;
    for (const std::string_view word : fields_of(cells_.back(), ' ')) words_.emplace_back(word);
    if (words_.size() <= seed_word || words_[0] != shard_format) {
      fail(fmt::format("shard: this does not describe a sweep in the format {}", shard_format));
    }
  }

  // As are the last shards, if there are more shards than points.
  bool empty() const { return words_.empty(); }
  Shard shard() const { return Shard::parse(words_[shard_word]); }
  const std::string& identity() const { return words_[identity_word]; }

  // With nameless traces.
  Study study() const try {
    davinci::Config base;
    std::vector<Axis> axes;
    for (const std::string& word : std::span(words_).subspan(seed_word + 1)) {
      const std::string assignment = word.substr(word.find(':') + 1);
      if (word.starts_with("set:")) {
        base.set(assignment);
      } else {
        axes.emplace_back(assignment);
      }
    }
    Sample sample;
    std::size_t traces = 0;
    if (!parse_number(words_[traces_word], traces) || traces > max_traces ||
        !parse_number(words_[sample_word], sample.points) || !parse_number(words_[seed_word], sample.seed)) {
      throw Error("the description of the sweep is damaged");
    }
    return {base, Space(std::move(axes), sample), Cells(traces)};
  } catch (const Error& error) {
    fail(std::string("shard: ") + error.what());
  }

  // Returns what the file calls the traces.
  Cells read(const Study& study, Outcomes& outcomes) {
    header_.pop_back();
    if (header_ != header_cells(study)) fail("the columns are not those of this sweep");
    Cells names(study.traces.size());
    const std::size_t axes = study.space.axes().size();
    bool more = true;
    for (const std::size_t row : shard().rows(study)) {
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
      outcomes[row] = *outcome;
      more = rows_.next(cells_);
    }
    if (more) fail("this row is past the shard's last; give each shard as a file of its own");
    return names;
  }

 private:
  [[noreturn]] void fail(const std::string& message) const { rows_.lines().fail(message); }

  CsvReader rows_;
  Cells header_, cells_, words_;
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

void write_csv(const Study& study, const Outcomes& outcomes, TextSink& out) {
  write_cells(header_cells(study), out);
  for (std::size_t row = 0; row < study.rows(); ++row) write_cells(row_cells(study, outcomes, row), out);
}

void write_shard(const Study& study, const Outcomes& outcomes, Shard shard, const std::string& identity,
                 TextSink& out) {
  const auto write = [&](Cells cells, std::string_view last) {
    cells.emplace_back(last);
    write_cells(cells, out);
  };
  write(header_cells(study), shard_column);
  std::string description = describe_sweep(study, shard, identity);
  for (const std::size_t row : shard.rows(study)) {
    write(row_cells(study, outcomes, row), description);
    description.clear();
  }
}

void read_shard(const std::string& path, const Study& study, Shard shard, const std::string& identity,
                Outcomes& outcomes) {
  ShardFile file(path);
  if (file.empty() || file.identity() != identity || file.shard().text() != shard.text()) {
    throw Error(fmt::format("{} is not shard {} of this model, points and traces", path, shard.text()));
  }
  file.read(study, outcomes);
}

Merged merge(const std::vector<std::string>& paths) {
  std::optional<Merged> merged;
  std::string identity;
  std::uint64_t count = 0;
  std::map<std::uint64_t, std::string> seen;
  for (const std::string& path : paths) {
    ShardFile file(path);
    if (file.empty()) continue;
    const Shard shard = file.shard();
    if (!merged) {
      merged.emplace(Merged{file.study()});
      merged->outcomes.resize(merged->study.rows());
      identity = file.identity();
      count = shard.count;
    } else if (file.identity() != identity || shard.count != count) {
      throw Error(fmt::format("{} and {} are shards of different sweeps: {}", seen.begin()->second, path,
                              shard.count != count
                                  ? "the numbers of shards differ"
                                  : "the configs, points, traces or versions of gfsim differ"));
    }
    if (!seen.emplace(shard.number, path).second) {
      throw Error(fmt::format("{} and {} are both shard {}", seen[shard.number], path, shard.text()));
    }
    Cells names = file.read(merged->study, merged->outcomes);
    if (shard.number == 1) merged->study.traces = std::move(names);
  }
  if (!merged) throw Error("none of these shards has a row; shard 1 is missing");
  refuse_missing_shards(seen, count, merged->study.space.size());
  return std::move(*merged);
}

std::vector<std::string> given_assignments(const davinci::Config& config) {
  std::vector<std::string> assignments;
  for (const davinci::KeySpec& spec : davinci::key_specs()) {
    if (config.given(spec.key))
      assignments.push_back(fmt::format("{}={}", spec.name, spec.text(config[spec.key])));
  }
  return assignments;
}

}  // namespace gfsim::sweep
