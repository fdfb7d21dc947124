#include "cli/command_line.h"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <csignal>
#include <map>
#include <mutex>

#include "cli/command.h"
#include "cli/machine_options.h"
#include "support/error.h"
#include "support/nearest.h"
#include "support/output.h"
#include "support/parse.h"
#include "support/resources.h"
#include "support/threads/cancellation.h"

namespace gfsim::cli {
namespace {

CLI::Option* bind(CLI::App& app, const Option& option, bool* flag) {
  return app.add_flag(option.name, *flag, option.help);
}

CLI::Option* bind(CLI::App& app, const Option& option, std::string* text) {
  // An empty name is mostly a shell variable that was not set.
  const bool is_path = option.value_name == "FILE" || option.value_name == "DIR";
  const auto check = [is_path](const std::string& value) {
    return is_path && value.empty() ? "the path is empty" : "";
  };
  return app.add_option(option.name, *text, option.help)->default_str(*text)->check(check);
}

CLI::Option* bind(CLI::App& app, const Option& option, std::vector<std::string>* list) {
  const bool takes_several = option.name.front() != '-' || option.value_name == "KEYS";
  return app.add_option(option.name, *list, option.help)->allow_extra_args(takes_several);
}

// The library's own conversion would read 010 as eight and wrap -1 around.
CLI::Option* bind(CLI::App& app, const Option& option, std::uint64_t* number) {
  const auto convert = [number, name = option.name](const std::string& text) {
    if (!parse_number(text, *number)) throw Error(name + " needs a whole number, not '" + text + "'");
  };
  return app.add_option_function<std::string>(option.name, convert, option.help);
}

// Newer releases of the library would wrap an example, and then it could not be pasted.
void keep_footers_whole(auto& formatter) {
  if constexpr (requires { formatter.enable_footer_formatting(false); })
    formatter.enable_footer_formatting(false);
}

class CommandLine {
 public:
  explicit CommandLine(std::vector<std::string> arguments) : words_(std::move(arguments)) {
    keep_footers_whole(*app_.get_formatter());
    app_.set_version_flag("--version", "gfsim " + std::string(version()));
    app_.footer(
        "Example:\n  gfsim run --config davinci4.toml --trace softmax.pto\n\n"
        "Exit status: 0 fine, 1 a difference, 2 bad input or usage, 3 deadlock.");
    app_.require_subcommand(1);
  }

  void add_registered() {
    std::ranges::sort(commands(), {}, &CommandInfo::name);
    for (const CommandInfo& info : commands()) add(info, info.make());
  }

  void add_only(std::shared_ptr<Command> command) {
    words_.insert(words_.begin(), "run");
    add({.name = words_.front()}, std::move(command));
  }

  Exit run() {
    if (!words_.empty()) refuse_unknown_command(words_.front());
    try {
      app_.parse(std::vector(words_.rbegin(), words_.rend()));
    } catch (const CLI::Success& request) {
      std::ostringstream text;
      app_.exit(request, text, text);
      print(text.str());
      return Exit::fine;
    } catch (const CLI::ParseError& error) {
      throw Error(std::string(error.what()) + " (see --help)");
    }
    const CLI::App* chosen = &app_;
    while (!chosen->get_subcommands().empty()) chosen = chosen->get_subcommands().front();
    if (const auto& early = chosen->get_parent()->parse_order(); !early.empty()) {
      throw Error("put " + early.front()->get_name() + " after '" + chosen->get_name() + "'");
    }
    Command& command = *instances_.at(chosen);
    for (const CLI::Option* option : chosen->parse_order()) command.given.insert(option->get_name());
    if (!model_names_.empty()) take_python_models(command);
    return command.run();
  }

 private:
  // One model is the machine that any configs are for. Two are the sides of a diff.
  void take_python_models(Command& command) const {
    if (command.given.contains("--graph") || command.given.contains("--example"))
      throw Error("give --model or a graph, not both");
    for (const std::string& name : model_names_) {
      if (!names_python_model(name)) throw Error("--model takes FILE.py or FILE.py:NAME, not '" + name + "'");
      python_loader()(name);
    }
    auto* const* list = std::get_if<std::vector<std::string>*>(&configs_.at(&command));
    if (model_names_.size() > 1 && (list == nullptr || !(*list)->empty())) throw Error("give --model once");
    if (model_names_.size() == 1) models() = {python_loader()(model_names_.front())};
    if (command.given.contains("--config")) return;
    if (list == nullptr) {
      *std::get<std::string*>(configs_.at(&command)) = model_names_.front();
    } else if (model_names_.size() > 1) {
      **list = model_names_;
    }
  }

  void add(const CommandInfo& info, std::shared_ptr<Command> made) {
    const std::size_t space = info.name.find(' ');
    CLI::App& parent = space == std::string::npos ? app_ : group(info.name.substr(0, space), info);
    CLI::App& app = *parent.add_subcommand(info.name.substr(space + 1), info.summary);
    app.footer("Example:\n  " + info.example)->require_subcommand(0, 1);
    if (!info.alias.empty()) app.alias(info.alias);
    by_name_[info.name] = &app;
    const std::shared_ptr<Command>& command = instances_[&app] = std::move(made);
    // Binding the options of every command would take a tenth of a short run.
    if (std::ranges::none_of(words_, [&](const std::string& word) { return app.check_name(word); })) return;
    for (const Option& option : command->options()) {
      CLI::Option* bound = std::visit([&](auto* target) { return bind(app, option, target); }, option.target);
      bound->type_name(option.value_name)->required(option.required);
      if (!option.choices.empty()) bound->check(CLI::IsMember(option.choices));
      if (option.name != "--config") continue;
      configs_[command.get()] = option.target;
      app.add_option(model_option().name, model_names_, model_option().help)
          ->type_name(model_option().value_name)
          ->allow_extra_args(false);
    }
  }

  CLI::App& group(const std::string& name, const CommandInfo& member) {
    CLI::App*& app = by_name_[name];
    if (app == nullptr) {
      app = app_.add_subcommand(name, member.summary);
      app->require_subcommand(1)->footer("Example:\n  " + member.example);
    } else if (!instances_.contains(app)) {
      app->description("Work on a " + name + "; see `gfsim " + name + " --help`");
    }
    return *app;
  }

  void refuse_unknown_command(const std::string& word) const {
    std::vector<std::string_view> known;
    for (const auto& [name, app] : by_name_) {
      if (app->check_name(word)) return;
      known.push_back(name);
    }
    if (word.starts_with('-')) return;
    throw Error("unknown command '" + word + "'" + suggestion(word, known));
  }

  std::vector<std::string> words_, model_names_;
  std::map<const Command*, decltype(Option::target)> configs_;  // where each keeps its `--config`
  CLI::App app_{"A queue-level hardware simulator: how many cycles, why, and does the RTL agree?", "gfsim"};
  std::map<std::string, CLI::App*> by_name_;
  std::map<const CLI::App*, std::shared_ptr<Command>> instances_;
};

// The commands find their models in globals, so one runs at a time and leaves them as they were.
class ModelsInUse {
 public:
  explicit ModelsInUse(const ModelLoader& loader) {
    while (!lock_.try_lock_for(std::chrono::milliseconds(50))) throw_if_cancelled();
    before_ = models();
    outer_loader_ = python_loader();  // a model's file may run commands itself
    // Each file is run once, whichever thread asks first.
    python_loader() = [this, loader](const std::string& name) {
      const std::scoped_lock lock(loading_);
      ModelPtr& model = loaded_[name];
      return model ? model : model = loader(name);
    };
  }
  ~ModelsInUse() {
    models() = std::move(before_);
    python_loader() = std::move(outer_loader_);
  }
  ModelsInUse(const ModelsInUse&) = delete;
  ModelsInUse& operator=(const ModelsInUse&) = delete;

 private:
  static inline std::recursive_timed_mutex turn_;
  std::unique_lock<std::recursive_timed_mutex> lock_{turn_, std::defer_lock};
  std::vector<ModelPtr> before_;
  ModelLoader outer_loader_;
  std::mutex loading_;
  ByName<ModelPtr> loaded_;
};

}  // namespace

Exit execute(const std::vector<std::string>& arguments, const ModelLoader& loader) {
  const ModelsInUse in_use(loader);
  CommandLine line(arguments);
  line.add_registered();
  return line.run();
}

Exit execute(std::shared_ptr<Command> command, const std::vector<std::string>& arguments,
             const ModelLoader& loader) {
  const ModelsInUse in_use(loader);
  CommandLine line(arguments);
  line.add_only(std::move(command));
  return line.run();
}

int main(int argc, char** argv, const std::vector<ModelPtr>& own_models) {
  models().insert(models().begin(), own_models.begin(), own_models.end());
  const std::vector<std::string> arguments(argv + std::min(argc, 1), argv + argc);
  return main(arguments, [&](const std::string&) -> ModelPtr { pass_on_to_python(arguments); });
}

int main(const std::vector<std::string>& arguments, const ModelLoader& loader) {
  reserve_standard_streams();
  // A closed pipe or a file-size limit then fails the write, which is reported like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return static_cast<int>(execute(arguments, loader));
  } catch (const std::bad_alloc&) {
    std::fputs("gfsim: error: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "gfsim: error: %s\n", error.what());
  }
  return static_cast<int>(Exit::bad_input);
}

}  // namespace gfsim::cli
