#include "support/threads.h"

#include "tests/harness/catch.h"

namespace gfsim::test {

TEST_CASE("starting a thread leaves it, and its parent, every processor") {
  const unsigned processors = usable_processors();
  for (int round = 0; round < 200; ++round) {
    unsigned seen = 0;
    start_thread([&] { seen = usable_processors(); }).join();
    REQUIRE(seen == processors);
    REQUIRE(usable_processors() == processors);
  }
}

}  // namespace gfsim::test
