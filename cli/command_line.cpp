#include "cli/command_line.h"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <csignal>
#include <map>
#include <span>

#include "cli/command.h"
#include "cli/machine_options.h"
#include "support/error.h"
#include "support/nearest.h"
#include "support/output.h"
#include "support/parse.h"
#include "support/resources.h"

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
  return app.add_option(option.name, *list, option.help)->allow_extra_args(option.name.front() != '-');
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
  CommandLine(int argc, char** argv) : words_(argv, static_cast<std::size_t>(argc)) {
    keep_footers_whole(*app_.get_formatter());
    app_.set_version_flag("--version", "gfsim " + std::string(version()));
    app_.footer(
        "Example:\n  gfsim run --config davinci4.toml --trace softmax.pto\n\n"
        "Exit status: 0 fine, 1 a difference, 2 bad input or usage, 3 deadlock.");
    app_.require_subcommand(1);
    std::ranges::sort(commands(), {}, &CommandInfo::name);
    for (const CommandInfo& info : commands()) add(info);
  }

  Exit run() {
    if (words_.size() > 1) refuse_unknown_command(words_[1]);
    try {
      app_.parse(static_cast<int>(words_.size()), words_.data());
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
    return command.run();
  }

 private:
  void add(const CommandInfo& info) {
    const std::size_t space = info.name.find(' ');
    CLI::App& parent = space == std::string::npos ? app_ : group(info.name.substr(0, space), info);
    CLI::App& app = *parent.add_subcommand(info.name.substr(space + 1), info.summary);
    app.footer("Example:\n  " + info.example)->require_subcommand(0, 1);
    if (!info.alias.empty()) app.alias(info.alias);
    by_name_[info.name] = &app;
    const std::unique_ptr<Command>& command = instances_[&app] = info.make();
    // Binding the options of every command would take a tenth of a short run.
    if (std::ranges::none_of(words_, [&](const char* word) { return app.check_name(word); })) return;
    for (const Option& option : command->options()) {
      CLI::Option* bound = std::visit([&](auto* target) { return bind(app, option, target); }, option.target);
      bound->type_name(option.value_name)->required(option.required);
      if (!option.choices.empty()) bound->check(CLI::IsMember(option.choices));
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

  std::span<char*> words_;
  CLI::App app_{"A queue-level hardware simulator: how many cycles, why, and does the RTL agree?", "gfsim"};
  std::map<std::string, CLI::App*> by_name_;
  std::map<const CLI::App*, std::unique_ptr<Command>> instances_;
};

}  // namespace

int main(int argc, char** argv, const std::vector<ModelPtr>& own_models) {
  reserve_standard_streams();
  // A closed pipe or a file-size limit then fails the write, which is reported like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    models().insert(models().begin(), own_models.begin(), own_models.end());
    return static_cast<int>(CommandLine(argc, argv).run());
  } catch (const std::bad_alloc&) {
    std::fputs("gfsim: error: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "gfsim: error: %s\n", error.what());
  }
  return static_cast<int>(Exit::bad_input);
}

}  // namespace gfsim::cli
