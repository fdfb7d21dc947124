#include "tests/harness/catch.h"
#include "tests/harness/files.h"

namespace gfsim::test {

TEST_CASE("bash completes commands, options, choices, config keys and files") {
  const Scratch scratch;
  scratch.write("soft one.pto", "");
  scratch.write("press-tab", R"sh(source <(gfsim completion bash)
    COMP_LINE=$1 COMP_POINT=${#1}
    $(complete -p gfsim | cut -d' ' -f3) gfsim "${1##*[ =]}"
    (IFS='|'; echo -n "${COMPREPLY[*]}"))sh");
  const auto after = [&](const std::string& line) {
    return scratch.shell("bash press-tab '" + line + "'").out;
  };
  CHECK(after("gfsim sw") == "sweep");
  CHECK(after("gfsim trace ") == "convert|gen|stats");
  CHECK(after("gfsim sweep me") == "merge");
  CHECK(after("gfsim sweep merge --s") == "--summary-out");
  CHECK(after("gfsim simulate --dump-cycles --back") == "--backend");
  CHECK(after("gfsim run --backend pre") == "prebuilt");
  CHECK(after("gfsim run --config=davinci1") == "davinci1.toml");
  CHECK(after("gfsim run --trace soft") == "soft one.pto|softmax.pto");
  CHECK(after("gfsim sweep --vary rob.") == "rob.entries=|rob.retire_width=");
  CHECK(after("gfsim run --set model.semantics=") == "frozen|standard");
}

}  // namespace gfsim::test
