#include "cli/sweep/sweep_inputs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "cli/python_models.h"
#include "support/error.h"
#include "support/text.h"
#include "sweep/batch/shard_description.h"

namespace gfsim::cli {
namespace {

std::string path_for_nodes(const std::string& path) {
  if (sweep::is_stored(path)) return std::filesystem::absolute(path);
  throw Error(fmt::format("--slurm: the nodes cannot read the stream {}; save it in a file", path));
}

void add_launch_options(const pto::Launch& launch, std::vector<std::string>& words) {
  for (const auto& [name, value] : launch.args) words.push_back(fmt::format("--arg={}={}", name, value));
  for (const auto& [name, values] : launch.data)
    words.push_back(fmt::format("--data={}={}", name, fmt::join(values, ",")));
  for (const std::string& name : launch.functions) words.push_back("--func=" + name);
  if (launch.blocks) words.push_back(fmt::format("--blocks={}", *launch.blocks));
  if (launch.fill) words.push_back("--fill=" + *launch.fill);
  if (launch.arch) words.push_back(fmt::format("--arch={}", name_of(*launch.arch)));
}

}  // namespace

Options SweepInputs::options() {
  Options tokens = input_.tokens.options();
  std::ranges::find(tokens, "--seed", &Option::name)->help =
      "The seed of the sample, the search and generated tokens; 1 unless given";
  return machine_.options() +
         Options{{"--trace", &traces_, "FILE",
                  "A trace or a program, or the bare name of a shipped one; may be repeated"},
                 {"--vary", &axes_, "KEY=VALUES",
                  "The values of a key, or of arg.NAME: 32,64,128 or 1..4 or 16..256:16 or 16..256:x2; may "
                  "be repeated"},
                 {"--search", &search_, "N",
                  "Run only so many points, each chosen by an optimizer from those before"},
                 {"--sample", &sample_, "N", "Run only so many points, drawn at random"},
                 {"--plan", &plan_path_, "FILE", "A TOML file that describes the sweep; options go over it"},
                 {"files", &files_, "FILE",
                  "A plan that is called .toml, and more traces, as from --trace *.pto"}} +
         input_.launch.options() + tokens;
}

sweep::Plan SweepInputs::read_plan(Command& command) {
  if (sample_ == 0 || search_ == 0) throw Error("--sample and --search must be 1 or more");
  if (sample_ != not_given && search_ != not_given) throw Error("give --sample or --search, not both");
  std::vector<std::string> plans;
  if (!plan_path_.empty()) plans.push_back(plan_path_);
  for (const std::string& file : files_) (file.ends_with(".toml") ? plans : traces_).push_back(file);
  if (plans.size() > 1)
    throw Error(plans[0] + " and " + plans[1] + " are both plans; give a config with --config");
  sweep::Plan plan = plans.empty() ? sweep::Plan() : sweep::Plan::load(plans[0]);

  if (machine_.path().empty()) {
    machine_.config = plan.config_path;
    machine_.graph = plan.graph_path;
  }
  plan.graph_path = machine_.graph;
  if (input_.tokens.path.empty()) input_.tokens.path = plan.tokens_path;
  plan.other_files.insert(plan.other_files.end(),
                          {machine_.path(), input_.tokens.path, input_.launch.file()});
  for (const std::string& assignment : std::exchange(machine_.assignments, {}))
    plan.fix({assignment, "--set"});
  for (const std::string& trace : traces_) plan.add_trace(trace);
  std::vector<sweep::Stated> axes(axes_.size());
  std::ranges::transform(axes_, axes.begin(),
                         [](const std::string& axis) { return sweep::Stated{axis, "--vary"}; });
  plan.override_axes(axes);
  if (sample_ != not_given || search_ != not_given)
    plan.sample = {std::min(sample_, search_), plan.sample.seed, search_ != not_given};
  // Here the seed is not only for tokens, and the plan may name their file.
  if (!input_.tokens.path.empty()) command.given.insert("--tokens");
  if (command.given.erase("--seed") > 0) plan.sample.seed = input_.tokens.recipe.seed;
  input_.tokens.recipe.seed = plan.sample.seed;

  names_ = plan.trace_names;
  paths_ = plan.trace_paths;
  if (!paths_.empty()) input_.trace = paths_.front();
  if (input_.launch.file().empty()) input_.launch.set_file(plan.launch_path);
  launch_ = input_.launch.launch();
  has_python_model_ = command.given.contains("--model") || names_python_model(machine_.config);
  split_cores_ = command.given.contains("--split-cores");
  return plan;
}

Config SweepInputs::machine() const { return machine_.read(); }

std::vector<sweep::Input> SweepInputs::inputs() const {
  const TokenInput& tokens = input_.tokens;
  if (!paths_.empty() && !tokens.path.empty()) throw Error("give traces or tokens, not both");
  if (!tokens.path.empty()) return {sweep::Input::of_token_file(tokens.path)};
  if (paths_.empty()) return {sweep::Input::of_tokens(tokens.recipe)};
  std::vector<sweep::Input> inputs;
  inputs.reserve(paths_.size());
  for (std::size_t trace = 0; trace < paths_.size(); ++trace)
    inputs.push_back(sweep::Input::of_trace(names_[trace], paths_[trace], launch_, split_cores_));
  return inputs;
}

std::string SweepInputs::heading() const {
  std::string text = paths_.empty() ? input_.tokens.heading() : "";
  for (const std::string& path : paths_) text += "trace: " + printable(path) + "\n";
  return text + machine_.heading();
}

void SweepInputs::pass_on(const Config& config, sweep::SlurmOptions& options) const {
  std::vector<std::string>& words = options.command;
  // The values themselves, so that editing the config while the jobs wait changes nothing.
  if (has_python_model_ && !names_python_model(machine_.config))
    throw Error("--slurm: with --model, give the keys with --set, and not in a --config");
  if (machine_.graph.empty() && !has_python_model_) {
    options.files["machine.toml"] = config.to_toml();
    words.emplace_back("--config=./machine.toml");
  } else {
    const std::size_t colon = machine_.config.rfind(".py:");
    const std::string model_name = colon == std::string::npos ? "" : machine_.config.substr(colon + 3);
    words.push_back((has_python_model_ ? "--model=" : "--graph=") + path_for_nodes(machine_.path()) +
                    model_name);
    for (const std::string& assignment : sweep::given_assignments(config))
      words.push_back("--set=" + assignment);
  }
  for (const std::string& path : paths_) words.push_back("--trace=" + path_for_nodes(path));
  add_launch_options(launch_, words);
  if (split_cores_) words.emplace_back("--split-cores");
  const TokenInput& tokens = input_.tokens;
  words.push_back(fmt::format("--seed={}", tokens.recipe.seed));
  if (!paths_.empty()) return;
  words.push_back(tokens.path.empty() ? fmt::format("--random={}", tokens.recipe.count)
                                      : "--tokens=" + path_for_nodes(tokens.path));
  for (const std::string& range : tokens.recipe.ranges) words.push_back("--range=" + range);
  if (tokens.max_cycles != never) words.push_back(fmt::format("--max-cycles={}", tokens.max_cycles));
}

}  // namespace gfsim::cli
