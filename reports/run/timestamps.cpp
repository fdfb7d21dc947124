#include "reports/run/timestamps.h"

#include <algorithm>

#include "analysis/groups.h"
#include "support/io/csv_cell.h"

namespace gfsim {
namespace timestamps_file {

std::string header(const Outline& outline, bool of_trace) {
  std::string text = of_trace ? "block,sequence,opcode,engine,lane" : "block,sequence,source,engine,lane";
  for (const Outline::Stage& stage : outline.stages) text += "," + stage.name;
  return text;
}

[[gnu::always_inline]] inline void put_row(TextBuffer& text, const Outline& outline, std::uint32_t block,
                                           std::string_view what, const Executed& token) {
  if (token.lane == no_lane) {
    text.put(block, ",", token.sequence, ",", what, ",,");
  } else {
    const Outline::Lane& lane = outline.lanes[token.lane];
    text.put(block, ",", token.sequence, ",", what, ",", lane.kind, ",", lane.number);
  }
  for (const Time stamp : std::span(token.stamps).first(outline.stages.size()))
    stamp == never ? text.put(",") : text.put(",", stamp);
}

class FurtherColumns {
 public:
  FurtherColumns(const analysis::RecordedRun& run, std::span<const std::string> asked)
      : run_(run), names_(asked.begin(), asked.end()) {
    if (run.result.of_trace) return;
    names_ = {"latency", "path_cycles"};
    for (const analysis::RecordedCore& core : run.cores) {
      for (const NamedField& field : core.layout->fields()) {
        if (field.count == 1 && std::ranges::count(fields_, field.name) == 0) fields_.push_back(field.name);
      }
    }
  }

  std::string header() const {
    std::string text;
    for (const std::string& name : names_) text += "," + name;
    for (const std::string& name : fields_) text += ",field." + name;
    return text;
  }

  void start_core(std::size_t core) {
    core_ = &run_.cores[core];
    path_cycles_ = analysis::path_cycles_by_position(run_.path, core, core_->prices.size());
  }

  void put(TextBuffer& text, std::uint32_t position) const {
    for (const std::string& name : names_) {
      text.put(",");
      put_cell(text, name, position);
    }
    for (const std::string& name : fields_) {
      const Field* field = core_->layout->find(name);
      field == nullptr
          ? text.put(",")
          : text.put(",", field->get(&core_->tokens[std::size_t{position} * core_->layout->words()]));
    }
  }

 private:
  void put_cell(TextBuffer& text, std::string_view name, std::uint32_t position) const {
    if (name == "path_cycles") return text.put(path_cycles_[position]);
    if (name == "latency") {
      const auto& stamps = core_->executed[position].stamps;
      if (const Time last = stamps[run_.outline().stages.size() - 1]; last != never && stamps[0] <= last)
        text.put(last - stamps[0]);
      return;
    }
    if (name == "waited_for") {
      if (const std::uint32_t producer = core_->waited_for[position]; producer != analysis::no_position)
        text.put(core_->records[producer].sequence);
      return;
    }
    const pto::Record& record = core_->records[position];
    if (name == "source") return text.put(csv_cell(analysis::source_of(record, run_.workload.name)));
    if (name == "shapes") return text.put(csv_cell(analysis::shapes_of(*record.operation)));
    pto::Instruction instruction;
    pto::measure(record, pto::Semantics::standard, run_.workload.name, instruction);
    const bool is_matrix = pto::engine_of(instruction.opcode) == pto::EngineKind::cube;
    text.put(is_matrix ? instruction.first_bytes + instruction.second_bytes : instruction.work);
  }

  const analysis::RecordedRun& run_;
  std::vector<std::string> names_, fields_;
  const analysis::RecordedCore* core_ = nullptr;
  std::vector<Time> path_cycles_;
};

}  // namespace timestamps_file

TimestampsWriter::TimestampsWriter(const Graph& graph, TextSink& out) : outline_(graph), out_(out) {
  out.write(timestamps_file::header(outline_, true) + "\n");
}

void TimestampsWriter::retired(std::uint32_t block, std::span<const Executed> tokens) {
  for (const Executed& token : tokens) {
    timestamps_file::put_row(text_, outline_, block, pto::name_of(token.opcode), token);
    text_.put("\n");
  }
  block == 0 ? out_.write(text_.text()) : later_blocks_.append(block, text_.text());
  text_.clear();
}

void TimestampsWriter::finish() { later_blocks_.drain(out_); }

void write_timestamps(const analysis::RecordedRun& run, std::span<const std::string> further_columns,
                      TextSink& out) {
  timestamps_file::FurtherColumns further(run, further_columns);
  TextBuffer text;
  text.put(timestamps_file::header(run.outline(), run.result.of_trace), further.header(), "\n");
  for (std::size_t place = 0; place < run.cores.size(); ++place) {
    const analysis::RecordedCore& core = run.cores[place];
    further.start_core(place);
    for (std::uint32_t position = 0; position < core.executed.size(); ++position) {
      const Executed& token = core.executed[position];
      timestamps_file::put_row(text, run.outline(), core.block,
                               run.result.of_trace ? pto::name_of(token.opcode) : core.name, token);
      further.put(text, position);
      text.put("\n");
      if (text.text().size() < output_piece_bytes) continue;
      out.write(text.text());
      text.clear();
    }
  }
  out.write(text.text());
}

}  // namespace gfsim
