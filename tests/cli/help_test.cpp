#include "tests/harness/catch.h"
#include "tests/harness/files.h"
#include "topologies/davinci/model.h"

namespace gfsim::test {
namespace {

// Runs the example in the command's help, and in that of each command below it. Returns how many there were.
std::size_t run_help_examples(const std::string& command) {
  CAPTURE(command);
  const Scratch scratch;
  const Outcome help = scratch.shell(command + " --help");
  REQUIRE(help.status == 0);
  const std::string heading = "Example:\n";
  REQUIRE_THAT(help.out, has(heading));
  const std::string from_example = help.out.substr(help.out.find(heading) + heading.size());
  const Outcome example = scratch.shell(from_example.substr(0, from_example.find("\n\n")));
  CAPTURE(example.err);
  CHECK(example.status == 0);

  std::size_t count = 1;
  // Newer releases of the command-line library write the heading in capitals.
  const std::size_t list = std::min(help.out.find("Subcommands:\n"), help.out.find("SUBCOMMANDS:\n"));
  if (list == std::string::npos) return count;
  for (const std::string& line : split(help.out.substr(list, help.out.find("\n\n", list) - list), '\n')) {
    if (line.size() > 2 && line.starts_with("  ") && line[2] != ' ') {
      count += run_help_examples(command + " " + line.substr(2, line.find_first_of(" ,", 2) - 2));
    }
  }
  return count;
}

}  // namespace

TEST_CASE("every --help has an example that runs", "[slow]") { CHECK(run_help_examples("gfsim") > 12); }

TEST_CASE("the config page lists every key as the code has it") {
  const std::string page = read_file(source_dir() / "docs/config.md");
  for (const KeySpec& spec : davinci::model()->keys) {
    const bool has_default = spec.name.find('*') == std::string::npos;
    const std::string row = "| `" + spec.name + "` | " +
                            (has_default ? spec.text_of(spec.initial) + " " : "") + "| " + spec.help + " |";
    CHECK_THAT(page, has(row));
  }
}

TEST_CASE("an unknown command or option is a usage error") {
  const Scratch scratch;
  CHECK_THAT(scratch.shell("gfsim rnu").err, has("did you mean 'run'"));
  CHECK(scratch.shell("gfsim run --trace softmax.pto --colour").status == 2);
  CHECK(scratch.shell("gfsim run").status == 2);
}

}  // namespace gfsim::test
