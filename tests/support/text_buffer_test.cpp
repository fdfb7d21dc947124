#include "support/io/text_buffer.h"

#include <fmt/format.h>

#include "support/io/text_pipe.h"
#include "support/mix.h"
#include "tests/harness/catch.h"

namespace gfsim::test {

TEST_CASE("numbers of every length are written as fmt writes them, whichever came before") {
  TextBuffer buffer;
  std::string expected;
  const auto add = [&](std::uint64_t number) {
    buffer.put(number, " ", Hex{number}, std::string_view(), "\n");
    expected += fmt::format("{0} {0:x}\n", number);
  };
  for (std::uint64_t number = 0; number < 21'000; ++number) add(number);
  for (std::uint64_t power = 10, digits = 1; digits < 20; power *= 10, ++digits) {
    add(power - 1);
    add(power);
  }
  for (std::uint64_t i = 0; i < 10'000; ++i) add(mix(i) >> i % 64);
  add(UINT64_MAX);
  CHECK((buffer.text() == expected));
}

TEST_CASE("a text pipe keeps the order of short pieces and of those longer than its buffers") {
  StringSink sink;
  TextPipe pipe(sink);
  std::string expected;
  for (std::uint64_t line = 0; line < 300'000; ++line) {
    const std::string word(line % 100'000 == 5 ? 9 * output_piece_bytes + 7 : line % 9, 'w');
    pipe.put(line, word, "\n");
    expected += std::to_string(line) + word + "\n";
  }
  pipe.finish();
  CHECK((sink.text == expected));
}

}  // namespace gfsim::test
