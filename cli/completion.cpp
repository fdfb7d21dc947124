// Shell completion. The shells' scripts pass the line here, so they hold no list of commands or options.
#include <algorithm>
#include <filesystem>
#include <iterator>
#include <set>
#include <sstream>

#include "cli/command.h"
#include "cli/machine_options.h"
#include "sim/model.h"
#include "support/error.h"
#include "support/output.h"
#include "support/parse.h"
#include "support/resources.h"

namespace gfsim {
extern const std::string_view bash_completion, zsh_completion;
}

namespace gfsim::cli {
namespace {

class Completer {
 public:
  explicit Completer(const std::string& line) {
    std::istringstream text(line);
    words_.assign(std::istream_iterator<std::string>(text), {});
    if (words_.size() > 1 && !line.ends_with(' ')) {
      typed_ = words_.back();
      words_.pop_back();
    }
    if (const std::size_t equals = typed_.find('=');
        typed_.starts_with("--") && equals != std::string::npos) {
      words_.push_back(typed_.substr(0, equals));
      typed_.erase(0, equals + 1);
    }
  }

  // One on each line. The line <files> asks the shell to add the names of files.
  std::string candidates() {
    std::string said;
    for (std::size_t i = 1; i < words_.size(); ++i) said += words_[i] + " ";
    const CommandInfo* chosen = nullptr;
    for (const CommandInfo& info : commands()) {  // by name, so "sweep merge" comes after "sweep"
      if (said.starts_with(info.name + " ") || (!info.alias.empty() && said.starts_with(info.alias + " ")))
        chosen = &info;
      if (info.name.starts_with(said))
        offer(fields_of(std::string_view(info.name).substr(said.size()), ' ')[0]);
    }
    if (chosen != nullptr) offer_arguments(chosen->make()->options());
    if (chosen == nullptr && typed_.starts_with('-')) offer("--help");
    if (said.empty() && typed_.starts_with('-')) offer("--version");
    std::string lines;
    for (const std::string& candidate : offered_) lines += candidate + "\n";
    return lines;
  }

 private:
  void offer(std::string_view candidate) {
    if (candidate.starts_with(typed_)) offered_.emplace(candidate);
  }

  void offer_arguments(const Options& options) {
    for (const Option& option : options) {
      const bool takes_value = !std::holds_alternative<bool*>(option.target);
      if (takes_value && words_.back().starts_with('-') &&
          std::ranges::count(fields_of(option.name, ','), words_.back()) > 0) {
        return offer_values(option);
      }
    }
    offer("--help");
    for (const Option& option : options) {
      for (const std::string_view name : fields_of(option.name, ',')) {
        if (name.starts_with("--")) offer(name);
        if (!name.starts_with('-') && !typed_.empty() && !typed_.starts_with('-')) offer_values(option);
      }
    }
  }

  void offer_values(const Option& option) {
    for (const std::string& choice : option.choices) offer(choice);
    if (option.value_name.starts_with("KEY=")) return offer_keys();
    if (option.name.starts_with("--config")) offer_shipped("configs", ".toml");
    if (option.name.starts_with("--trace") || option.value_name == "TRACE") offer_shipped("traces", ".pto");
    if (option.choices.empty() && !std::holds_alternative<std::uint64_t*>(option.target))
      offered_.emplace("<files>");
  }

  // Shells start a new word after the = of KEY=VALUE.
  void offer_keys() {
    const std::size_t equals = typed_.find('=');
    const std::string key = typed_.substr(0, equals);
    if (equals != std::string::npos) typed_.erase(0, equals + 1);
    std::set<std::string> offered;
    for (const ModelPtr& model : models()) {
      for (const KeySpec& spec : model->keys) {
        if (spec.name.find('*') != std::string::npos || !offered.insert(spec.name).second) continue;
        if (equals == std::string::npos) {
          offer(spec.name + "=");
        } else if (spec.name == key) {
          for (const std::string& choice : spec.choices) offer(choice);
        }
      }
    }
  }

  void offer_shipped(const std::string& folder, std::string_view extension) {
    std::error_code ignored;
    for (const auto& file : std::filesystem::directory_iterator(resource_dir() + "/" + folder, ignored)) {
      if (file.path().extension() == extension) offer(file.path().filename().string());
    }
  }

  std::vector<std::string> words_;  // those that are complete, from the program's name on
  std::string typed_;               // of the word at the cursor
  std::set<std::string> offered_;
};

class CompletionCommand final : public Command {
 public:
  Options options() override {
    return {
        {"shell", &shell_, "SHELL", "The shell to print a script for", false, {"bash", "zsh"}},
        {"--line", &line_, "TEXT", "Print what could come next on this command line, as the scripts ask"}};
  }

  Exit run() override {
    if (shell_.empty() == line_.empty()) throw Error("name a shell: bash or zsh (see --help)");
    if (!line_.empty()) {
      print(Completer(line_).candidates());
    } else {
      print(shell_ == "bash" ? bash_completion : zsh_completion);
    }
    return Exit::fine;
  }

 private:
  std::string shell_, line_;
};

const Registration<CompletionCommand> completion_command(
    {.name = "completion",
     .summary = "Print a script for the shell to source, which completes commands, options and config keys",
     .example = "gfsim completion bash > gfsim.bash"});

}  // namespace
}  // namespace gfsim::cli
