#include "sweep/input.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "support/error.h"
#include "support/sha256.h"
#include "traces/split_cores.h"

namespace gfsim::sweep {
namespace {

// A stream passes only once, so its text is kept.
class InputText {
 public:
  explicit InputText(std::string path) : path_(std::move(path)) {}

  std::string digest() {
    InputFile file(path_);
    if (!is_stored(path_)) kept_.emplace();
    name_ = file.name();
    Sha256 hash;
    std::string piece(std::size_t{1} << 18, '\0');
    while (const std::size_t got = file.read(piece.data(), piece.size())) {
      hash.update({piece.data(), got});
      if (kept_) kept_->append(piece, 0, got);
    }
    return hash.finish();
  }

  InputFile file() const { return kept_ ? InputFile(*kept_, name_) : InputFile(path_); }
  std::unique_ptr<pto::Reader> records(const pto::Launch& launch) const {
    return kept_ ? pto::open_trace_text(*kept_, name_, launch) : pto::open_trace(path_, launch);
  }

 private:
  std::string path_, name_;
  std::optional<std::string> kept_;
};

}  // namespace

std::vector<std::string> names_of(const std::vector<Input>& inputs) {
  std::vector<std::string> names(inputs.size());
  std::ranges::transform(inputs, names.begin(), &Input::name);
  return names;
}

bool is_stored(const std::string& path) {
  std::error_code ignored;
  return path != "-" && !path.starts_with("/dev/std") && !path.starts_with("/dev/fd/") &&
         std::filesystem::is_regular_file(path, ignored);
}

Input Input::of_trace(std::string name, std::string path, pto::Launch launch, bool split_cores) {
  const auto text = std::make_shared<InputText>(std::move(path));
  const std::string options = pto::to_options(launch) + (split_cores ? " split" : "");
  auto open = [text, launch = std::move(launch), split_cores](const Arguments& arguments,
                                                              std::span<const FrozenGraph> graphs) {
    pto::Launch varied = launch;
    for (const auto& [key, value] : arguments) pto::set_launch_key(varied, key, value);
    std::unique_ptr<pto::Reader> reader = text->records(varied);
    if (split_cores) reader = pto::split_cores(std::move(reader));
    return Workload::of_trace(*reader, graphs);
  };
  return {std::move(name), std::move(open), [text, options] { return text->digest() + options; }};
}

Input Input::of_token_file(const std::string& path) {
  const auto text = std::make_shared<InputText>(path);
  Input input = of({.name = path,
                    .tokens = [text](const FrozenGraph& graph) { return read_tokens(graph, text->file()); }});
  input.digest = [text] { return text->digest(); };
  return input;
}

Input Input::of_tokens(const TokenRecipe& recipe) {
  Input input = of(Workload::of_tokens(recipe));
  input.digest = [recipe] { return fmt::format("{} {} {}", recipe.count, recipe.seed, recipe.ranges); };
  return input;
}

Input Input::of(const Workload& workload) {
  const auto open = [workload](const Arguments& arguments, std::span<const FrozenGraph>) {
    if (!arguments.empty())
      throw Error(
          fmt::format("{} is for a program, which {} is not", arguments.front().first, workload.name));
    return workload;
  };
  return {workload.name, open, [] { return std::string(); }};
}

}  // namespace gfsim::sweep
