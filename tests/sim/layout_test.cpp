#include "sim/payload/layout.h"

#include <random>

#include "tests/harness/catch.h"

namespace gfsim::test {

TEST_CASE("fields are packed in order and never straddle a word") {
  Layout layout("Packet");
  CHECK(layout.add("a", 3).offset == 0);
  CHECK(layout.add("b", 60).offset == 3);
  CHECK(layout.add("c", 2).offset == 64);
  const Field list = layout.add("list", 13, 5);
  CHECK(list.offset == 128);
  CHECK(list.stride == 16);
  CHECK(layout.add("d", 1).offset == 128 + 4 * 16 + 13);
  CHECK(layout.words() == 4);
}

TEST_CASE("setting a field keeps its low bits and disturbs no other") {
  std::mt19937_64 random(1);
  Layout layout("Packet");
  for (int i = 0; i < 40; ++i) layout.add("f" + std::to_string(i), 1 + random() % 64, 1 + random() % 3);
  std::vector<Word> token(layout.words()), expected, found;
  for (const Field& field : layout.fields()) {
    for (std::size_t i = 0; i < field.count; ++i) {
      const Word value = random();
      field.set(token.data(), ~value, i);
      field.set(token.data(), value, i);
      expected.push_back(value & low_bits(field.width));
    }
  }
  for (const Field& field : layout.fields()) {
    for (std::size_t i = 0; i < field.count; ++i) found.push_back(field.get(token.data(), i));
  }
  CHECK(found == expected);
}

TEST_CASE("a bad field is refused by name") {
  Layout layout("Packet");
  layout.add("address", 8);
  CHECK_THROWS_WITH(layout.add("address", 8), has("Packet.address") && has("already"));
  CHECK_THROWS_WITH(layout.add("wide", 65), has("1 to 64"));
  CHECK_THROWS_WITH(layout.add("long", 64, 2000), has("limit"));
  CHECK_THROWS_WITH(layout.at("adress"), has("did you mean 'address'"));
}

}  // namespace gfsim::test
