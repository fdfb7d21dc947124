#include "support/relay.h"

#include <numeric>

#include "support/error.h"
#include "support/spool.h"
#include "tests/harness/catch.h"

namespace gfsim::test {

TEST_CASE("a relay delivers every item once, in order") {
  std::vector<int> sent(static_cast<std::size_t>(GENERATE(0, 1, 2, 1000))), received;
  std::iota(sent.begin(), sent.end(), 0);
  Relay<int> relay([&](int& item) { received.push_back(item); });
  for (const int item : sent) {
    relay.next() = item;
    relay.send();
  }
  relay.finish();
  CHECK(received == sent);
}

TEST_CASE("what a relay's consumer throws reaches the sender") {
  const int items = GENERATE(1, 1000);
  const auto send_all = [&] {
    Relay<int> relay([](int&) { throw Error("from the consumer"); });
    for (int i = 0; i < items; ++i) relay.send();
    relay.finish();
  };
  CHECK_THROWS_WITH(send_all(), "from the consumer");
}

TEST_CASE("a spool sorts its parts, also when they outgrow memory") {
  Spool spool;
  std::array<std::string, 3> parts;
  for (std::uint32_t i = 0; i < 100; ++i) {
    const std::string text(100000, static_cast<char>(i));
    spool.append(2 - i % 3, text);
    parts[2 - i % 3] += text;
  }
  StringSink sink;
  spool.drain(sink);
  CHECK((sink.text == parts[0] + parts[1] + parts[2]));
}

}  // namespace gfsim::test
