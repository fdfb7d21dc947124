#include "support/input.h"

#include <optional>

#include "support/error.h"
#include "tests/harness/catch.h"
#include "tests/harness/files.h"

using namespace gfsim;
using test::has;

namespace {

std::string numbered_lines(int count) {
  std::string text;
  for (int line = 0; line < count; ++line) text += "line " + std::to_string(line * 7919 % 10007) + "\n";
  return text;
}

std::string filtered(const std::string& text, const std::string& command) {
  const test::Scratch scratch;
  scratch.write("text", text);
  const test::Outcome outcome = scratch.shell(command + " <text");
  REQUIRE(outcome.status == 0);
  return outcome.out;
}

std::string expand(const std::string& stored, std::size_t step = 1000) {
  InputFile file(stored, "stored");
  std::string text, chunk(step, '\0');
  while (const std::size_t count = file.read(chunk.data(), step)) text.append(chunk, 0, count);
  return text;
}

std::optional<std::string> expand_unless_refused(const std::string& stored) {
  try {
    return expand(stored);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

TEST_CASE("input is the same plain, compressed, or compressed in parts") {
  const std::string tool = GENERATE("cat", "gzip", "xz", "zstd");
  const std::string text = numbered_lines(40000), stored = filtered(text, tool);
  CHECK(expand(stored, 7) == text);
  CHECK(expand(stored + stored, 1 << 20) == text + text);
  CHECK(expand(filtered("", tool)).empty());
}

TEST_CASE("a compressed stream that is cut at any byte is an error") {
  const std::string tool = GENERATE("gzip", "xz", "zstd");
  const std::string stored = filtered(numbered_lines(100), tool), twice = stored + stored;
  for (std::size_t size = 4; size < twice.size(); ++size) {
    INFO(tool << " cut to " << size << " of " << twice.size());
    if (size != stored.size())
      CHECK_THROWS_WITH(expand(twice.substr(0, size)), has("cut or damaged at or before byte"));
  }
}

TEST_CASE("a damaged byte in a compressed stream never gives other text") {
  const std::string tool = GENERATE("gzip", "xz", "zstd");
  const std::string text = numbered_lines(100), stored = filtered(text, tool);
  for (std::size_t at = 4; at < 2 * stored.size(); ++at) {
    std::string damaged = stored + stored;
    damaged[at] ^= 0x10;
    INFO(tool << " damaged at " << at);
    CHECK(expand_unless_refused(damaged).value_or(text + text) == text + text);
  }
}

TEST_CASE("input that is no text is named for what it is") {
  const test::Scratch scratch;
  scratch.write("a.txt", "words\n");
  REQUIRE(scratch.shell("tar cf a.tar a.txt && tar czf a.tgz a.txt && gzip <a.txt | xz >twice").status == 0);
  CHECK_THROWS_WITH(InputFile(scratch.path("a.tar")), has("a.tar is a tar archive"));
  CHECK_THROWS_WITH(InputFile(scratch.path("a.tgz")), has("a.tgz is a tar archive"));
  CHECK_THROWS_WITH(InputFile(scratch.path("twice")), has("binary data"));
  CHECK_THROWS_WITH(InputFile(scratch.path()), has("is a directory"));
  CHECK_THROWS_WITH(InputFile(scratch.path("absent")), has("absent: No such file"));
  CHECK_THROWS_WITH(expand("PK\3\4rest"), has("zip archive"));
  for (const std::string encoding : {"UTF-16", "UTF-16LE", "UTF-16BE"}) {
    CHECK_THROWS_WITH(expand(filtered("words\n", "iconv -f UTF-8 -t " + encoding)), has("is UTF-16"));
  }
}

TEST_CASE("read_text drops a byte-order mark, and refuses too much or no UTF-8") {
  const test::Scratch scratch;
  const std::string marked = scratch.write("marked", "\xef\xbb\xbfna\xc3\xafve");
  CHECK(read_text(marked, 6) == "na\xc3\xafve");
  CHECK_THROWS_WITH(read_text(marked, 5), has("larger than the limit of 5 bytes"));
  CHECK_THROWS_WITH(read_text(scratch.write("latin", "one\nna\xefve"), 99),
                    has("latin:2: this line is not UTF-8"));
}

TEST_CASE("fraction_read follows the stored file") {
  const test::Scratch scratch;
  InputFile file(scratch.write("text", std::string(4000, 'a')));
  std::string chunk(1000, '\0');
  file.read(chunk.data(), chunk.size());
  CHECK(file.fraction_read() == 0.25);
}

TEST_CASE("zstd with the longest window, and gzip padded with zeros, are not damaged") {
  const std::string text = numbered_lines(1000), gzip = filtered(text, "gzip");
  CHECK(expand(filtered(text, "zstd --long=31")) == text);
  CHECK(expand(gzip + std::string(GENERATE(1, 512, 100000), '\0')) == text);
  CHECK_FALSE(expand_unless_refused(gzip + std::string(512, '\0') + "junk"));
}
