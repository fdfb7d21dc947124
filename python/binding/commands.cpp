// The commands, run without the GIL, and a run that keeps its results as columns.
#include "backends/choice.h"
#include "cli/command_line.h"
#include "cli/input_options.h"
#include "cli/machine_options.h"
#include "cli/rtl_options.h"
#include "python/binding/columns.h"
#include "reports/run/summary.h"
#include "support/cancellation.h"
#include "support/terminal.h"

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
  ByName<Layout> payloads;
};

class Notebook final : public Terminal {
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
    return machine_.options() + input_.options() + rtl_.options() +
           cli::Options{
               cli::backend_option(backend_), {"--no-timestamps", &no_timestamps_}, {"--meter", &meter_}};
  }

  cli::Exit run() override {
    const Config config = machine_.load();
    const FrozenGraph graph = config.elaborate();
    input_.check(*this, *graph);
    for (const Outline::Stage& stage : Outline(*graph).stages) stages_.push_back(stage.name);
    RunOptions options{.backend = rtl_.backend(*this, backend_), .meter_everything = meter_};
    if (!no_timestamps_) options.listeners = {this};
    options.on_token = options.on_observed = [this](const gfsim::Terminal& place, Time time,
                                                    const Word* token) { keep(place, time, token); };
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

  void keep(const gfsim::Terminal& place, Time time, const Word* token) {
    Columns& columns = outcome_.outputs[place.path];
    *columns["@time"].extend(1) = time;
    for (const NamedField& field : place.layout->fields()) {
      Word* elements = columns[field.name].extend(field.count);
      for (std::size_t i = 0; i < field.count; ++i) elements[i] = field.get(token, i);
    }
  }

  Outcome& outcome_;
  cli::MachineOptions machine_;
  cli::InputOptions input_;
  cli::RtlOptions rtl_;
  std::string backend_;
  bool no_timestamps_ = false, meter_ = false;
  std::vector<std::string> stages_;
};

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

void bind_commands(py::module_& module) {}

}  // namespace gfsim::python
