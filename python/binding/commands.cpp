// The commands, run without the GIL, and a run that keeps its results as columns.
#include "blocks/observe/observe.h"
#include "cli/command_line.h"
#include "cli/commands/run_rtl.h"
#include "cli/input_options.h"
#include "cli/machine_options.h"
#include "python/binding/columns.h"
#include "reports/run/summary.h"
#include "sim/graph_json.h"
#include "support/console.h"
#include "support/threads/cancellation.h"

namespace gfsim::python {
namespace {

// What a command leaves, beside its files.
struct Outcome {
  int status = 0;
  std::string text, summary;
  std::vector<std::string> notes;
  // Of a run:
  std::optional<RunResult> result;
  std::map<std::uint32_t, Columns> timestamps;  // by block
  ByName<Columns> outputs;                      // by the path of a sink or an observe
  ByName<Layout> payloads;                      // of those
};

class Notebook final : public Console {
 public:
  Notebook(Outcome& outcome, SharedObject progress) : outcome_(outcome), progress_(std::move(progress)) {}

  void print(std::string_view text) override { outcome_.text += text; }
  void note(std::string_view message) override { outcome_.notes.emplace_back(message); }
  void show_progress(std::string_view line) override {
    const py::gil_scoped_acquire gil;
    try {
      if (!progress_->is_none()) (*progress_)(line);
    } catch (py::error_already_set& raised) {
      // A signal's handler may run inside the callback. The next poll raises what it did.
      failure_ = std::current_exception();
    }
  }

  void poll() const {
    const py::gil_scoped_acquire gil;
    if (failure_) std::rethrow_exception(failure_);
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  }

 private:
  Outcome& outcome_;
  SharedObject progress_;
  std::exception_ptr failure_;  // guarded by the GIL
};

class ColumnRun final : public cli::Command, RetireListener {
 public:
  explicit ColumnRun(Outcome& outcome) : outcome_(outcome) {}

  cli::Options options() override {
    return machine_.options() + input_.options() + rtl_.backend_options() +
           cli::Options{
               cli::backend_option(backend_), {"--no-timestamps", &no_timestamps_}, {"--meter", &meter_}};
  }

  // The simulation comes after the command, so that those of several threads can overlap.
  cli::Exit run() override {
    config_ = machine_.load();
    return cli::Exit::fine;
  }

  cli::Exit simulate() {
    const Config& config = config_.value();
    const FrozenGraph graph = config.elaborate();
    input_.check(*this, *graph);
    for (const Outline::Stage& stage : Outline(*graph).stages) stages_.push_back(stage.name);
    for (const Terminal& sink : terminals(*graph, Role::sink))
      outcome_.payloads.emplace(sink.path, *sink.layout);
    for (const auto& [path, watched] : observed_queues(*graph))
      outcome_.payloads.emplace(path, graph->layout_of(watched.queue));
    RunOptions options{.backend = rtl_.backend(*this, backend_), .meter_everything = meter_};
    if (!no_timestamps_) options.listeners = {this};
    options.on_token = options.on_observed = [this](const Terminal& place, Time time, const Word* token) {
      keep(place, time, token);
    };
    const RunResult& result = outcome_.result.emplace(input_.run(*this, config, options));
    outcome_.summary = summary_json(result);
    outcome_.text = input_.heading() + machine_.heading() + summary_text(result) + deadlock_text(result);
    outcome_.notes.insert(outcome_.notes.end(), result.notes.begin(), result.notes.end());
    return result.deadlocked() ? cli::Exit::deadlock : cli::Exit::fine;
  }

 private:
  void retired(std::uint32_t block, std::span<const Executed> tokens) override {
    Columns& columns = outcome_.timestamps[block];
    const auto add = [&](const std::string& name, auto value_of) {
      std::ranges::transform(tokens, columns[name].extend(tokens.size()), value_of);
    };
    add("@sequence", [](const Executed& token) { return token.sequence; });
    add("@lane_and_opcode",
        [](const Executed& token) { return Word{token.lane} << 8 | static_cast<Word>(token.opcode); });
    for (std::size_t stage = 0; stage < stages_.size(); ++stage)
      add(stages_[stage], [stage](const Executed& token) { return token.stamps[stage]; });
  }

  void keep(const Terminal& place, Time time, const Word* token) {
    Columns& columns = outcome_.outputs[place.path];
    *columns["@time"].extend(1) = time;
    for (const NamedField& field : place.layout->fields()) {
      Word* elements = columns[field.name].extend(field.count);
      for (std::size_t i = 0; i < field.count; ++i) elements[i] = field.get(token, i);
    }
  }

  Outcome& outcome_;
  cli::MachineOptions machine_;
  std::optional<Config> config_;
  cli::InputOptions input_;
  cli::RtlRun rtl_;
  std::string backend_;
  bool no_timestamps_ = false, meter_ = false;
  std::vector<std::string> stages_;
};

py::dict facts_of_run(const Outcome& outcome) {
  using py::literals::operator""_a;
  const RunResult& result = outcome.result.value();
  py::list stages, lanes, sources;
  for (const Outline::Stage& stage : result.outline->stages) stages.append(stage.name);
  for (const Outline::Lane& lane : result.outline->lanes)
    lanes.append(py::make_tuple(lane.kind, lane.number));
  for (const std::size_t source : result.outline->sources) sources.append(result.graph->blocks[source].path);
  return py::dict("cycles"_a = result.cycles, "fingerprint"_a = fingerprint(*result.graph),
                  "of_trace"_a = result.of_trace, "stages"_a = stages, "lanes"_a = lanes,
                  "sources"_a = sources, "occupancy"_a = result.occupancy, "warnings"_a = result.warnings());
}

using Words = std::vector<std::string>;

std::unique_ptr<Outcome> call(py::object loader, py::object progress,
                              const std::function<cli::Exit(Outcome&, const cli::ModelLoader&)>& command) {
  auto outcome = std::make_unique<Outcome>();
  const cli::ModelLoader load = model_loader(std::move(loader));
  Notebook notebook(*outcome, share(std::move(progress)));
  const py::gil_scoped_release released;
  const CancellationScope scope([&] { notebook.poll(); });
  outcome->status = static_cast<int>(command(*outcome, load));
  notebook.poll();
  return outcome;
}

}  // namespace

void bind_commands(py::module_& module) {
  py::class_<Column>(module, "Column", py::buffer_protocol()).def_buffer(&Column::buffer);
  py::class_<Occupancy>(module, "Occupancy")
      .def_readonly("name", &Occupancy::name)
      .def_readonly("capacity", &Occupancy::capacity)
      .def_readonly("mean", &Occupancy::mean)
      .def_readonly("tokens", &Occupancy::tokens)
      .def_readonly("peak", &Occupancy::peak)
      .def_readonly("cycles_full", &Occupancy::cycles_full);
  py::class_<Outcome>(module, "Outcome")
      .def_readonly("status", &Outcome::status)
      .def_readonly("summary", &Outcome::summary)
      .def_readonly("timestamps", &Outcome::timestamps)
      .def_readonly("outputs", &Outcome::outputs)
      .def_readonly("payloads", &Outcome::payloads)
      .def_property_readonly("text", [](const Outcome& self) { return decoded(self.text); })
      .def_property_readonly("notes",
                             [](const Outcome& self) {
                               py::list notes;
                               for (const std::string& message : self.notes) notes.append(decoded(message));
                               return notes;
                             })
      .def_property_readonly("run", facts_of_run);

  module.def("main", [](const Words& words, py::object loader) {
    const cli::ModelLoader load = model_loader(std::move(loader));
    const py::gil_scoped_release released;
    return cli::main(words, load);
  });
  module.def("execute", [](const Words& words, py::object loader, py::object progress) {
    return call(std::move(loader), std::move(progress),
                [&](Outcome&, const cli::ModelLoader& load) { return cli::execute(words, load); });
  });
  module.def("run", [](const Words& words, py::object loader, py::object progress) {
    return call(std::move(loader), std::move(progress), [&](Outcome& outcome, const cli::ModelLoader& load) {
      const auto command = std::make_shared<ColumnRun>(outcome);
      cli::execute(command, words, load);
      return command->simulate();
    });
  });
}

}  // namespace gfsim::python
