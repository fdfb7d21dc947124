#include "topologies/examples/examples.h"

#include "tests/harness/catch.h"
#include "tests/oracle/topologies/forms.h"

namespace gfsim::test {

TEST_CASE("each example gives the same transfers prebuilt, specialized and in RTL", "[slow]") {
  for (const std::string& name : examples::names()) {
    CAPTURE(name);
    // One that takes traces is checked on a trace, with the command line.
    if (!examples::elaborate(name)->description.cores.empty()) continue;
    CHECK(check_all_forms(examples::elaborate(name), 600) > 5000);
    check_lint(*examples::elaborate(name));
  }
}

}  // namespace gfsim::test
