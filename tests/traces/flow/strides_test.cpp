// Data flow with strides, against lists of every byte.
#include <random>

#include "tests/harness/catch.h"
#include "tests/traces/flow/flow_program.h"
#include "traces/flow/footprints.h"
#include "traces/names.h"

namespace gfsim::pto {
namespace {

using Bytes = std::set<std::uint64_t>;
using Numbers = std::vector<std::int64_t>;

class StridedTiles {
 public:
  Tile make(std::uint64_t address, const Numbers& shape, const Numbers& strides, DType dtype = DType::int8,
            std::string_view layout = "ND") {
    Tile tile{.address = address, .elements = 1, .shape = numbers_.emplace_back(shape)};
    for (const std::int64_t extent : shape) tile.elements *= static_cast<std::uint64_t>(extent);
    tile.strides = numbers_.emplace_back(strides);
    tile.layout = layout;
    tile.dtype = dtype;
    tile.type = TileType::vec;
    tile.traits = layout_traits(layout);
    return tile;
  }

  // Any strides at all, or a block of a matrix whose rows have 24 elements.
  Tile at_random(std::mt19937_64& random, bool regular) {
    const auto below = [&](std::uint64_t limit) { return static_cast<std::int64_t>(random() % limit); };
    if (regular) return make(random() % 6 * 24 + random() % 4 * 4, {below(5), 4 * (1 + below(3))}, {24, 1});
    Numbers shape(1 + random() % 3), strides(shape.size());
    for (std::int64_t& extent : shape) extent = 1 + below(5);
    for (std::int64_t& stride : strides) stride = below(21);
    return make(200 + random() % 100, shape, strides, random() % 2 == 0 ? DType::int8 : DType::float32);
  }

 private:
  std::deque<Numbers> numbers_;
};

Bytes bytes_of_view(const Tile& tile) {
  const std::uint64_t size = bits_of(tile.dtype, Semantics::standard) / 8;
  Bytes bytes;
  for (std::uint64_t element = 0; element < tile.elements; ++element) {
    std::uint64_t address = tile.address, rest = element;
    for (std::size_t i = 0; i < tile.shape.size(); rest /= static_cast<std::uint64_t>(tile.shape[i++]))
      address += rest % static_cast<std::uint64_t>(tile.shape[i]) *
                 static_cast<std::uint64_t>(tile.strides[i]) * size;
    for (std::uint64_t byte = 0; byte < size; ++byte) bytes.insert(address + byte);
  }
  return bytes;
}

bool have_common_byte(const Bytes& a, const Bytes& b) {
  return std::ranges::any_of(a, [&](std::uint64_t byte) { return b.contains(byte); });
}

bool read_waits(const Tile& written, const Tile& read) {
  FlowProgram program;
  program.add(Opcode::TEXP, {}, {written});
  program.add(Opcode::TEXP, {read}, {});
  return !last_producers(program).empty();
}

TEST_CASE("a read waits for a write exactly if their views share a byte") {
  std::mt19937_64 random(1);
  StridedTiles tiles;
  int sharing = 0, wrong = 0, covered = 0;
  for (int pair = 0; pair < 3000; ++pair) {
    const bool regular = pair % 3 == 0;
    Tile a = tiles.at_random(random, regular), b = tiles.at_random(random, regular);
    if (pair % 2 == 0) a.type = b.type = TileType::global;
    const Bytes written = bytes_of_view(a), read = bytes_of_view(b);
    const bool shares = have_common_byte(written, read);
    sharing += shares ? 1 : 0;
    wrong += read_waits(a, b) != shares ? 1 : 0;
    if (!shares) continue;
    Footprints footprints;
    const Region outer = footprints.region_at(a.address, a), inner = footprints.region_at(b.address, b);
    const bool claimed = footprints.covers(outer, inner), truly = std::ranges::includes(written, read);
    covered += claimed ? 1 : 0;
    wrong += (regular ? claimed != truly : claimed && !truly) ? 1 : 0;
  }
  CHECK(wrong == 0);
  CHECK((sharing > 500 && sharing < 2500 && covered > 20));
}

TEST_CASE("the producers of a strided read hold the last writer of each byte, and no stranger") {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    std::mt19937_64 random(seed);
    const std::uint32_t horizon = seed < 2 ? 20 : 1000;
    StridedTiles tiles;
    FlowProgram program;
    FollowedFlow flow(Semantics::standard, horizon);
    std::vector<Bytes> writes;
    std::map<std::uint64_t, std::uint32_t> last_writer;
    int wrong = 0;
    for (std::uint32_t now = 0; now < 300; ++now) {
      Tile input = tiles.at_random(random, seed % 2 == 0), output = tiles.at_random(random, seed % 2 == 0);
      // Spread out, so that some producers are far back.
      for (Tile* tile : {&input, &output}) tile->address += random() % 8 * 1024;
      flow.next(program.add(Opcode::TEXP, {input}, {output}));
      const Bytes read = bytes_of_view(input);
      for (const std::uint64_t byte : read) {
        const auto writer = last_writer.find(byte);
        if (writer != last_writer.end() && now - writer->second < horizon &&
            !flow.producers.contains(now - writer->second))
          ++wrong;
      }
      for (const std::uint32_t distance : flow.producers)
        wrong += have_common_byte(writes[now - distance], read) ? 0 : 1;
      for (const std::uint64_t byte : writes.emplace_back(bytes_of_view(output))) last_writer[byte] = now;
    }
    CAPTURE(seed);
    CHECK(wrong == 0);
  }
}

TEST_CASE("a write that covers a strided read hides older ones") {
  StridedTiles tiles;
  FlowProgram program;
  program.add(Opcode::TEXP, {}, {tiles.make(0, {8, 64}, {64, 1})});
  program.add(Opcode::TEXP, {}, {tiles.make(0, {8, 32}, {64, 1})});
  program.add(Opcode::TEXP, {}, {tiles.make(32, {8, 32}, {64, 1})});
  program.add(Opcode::TEXP, {tiles.make(72, {4, 8}, {64, 1})}, {});
  CHECK(last_producers(program) == Distances{2});
}

TEST_CASE("the strides of a fractal tile locate its boxes") {
  // 32 x 32 halves in four boxes of 512 bytes, those of the first columns first.
  StridedTiles tiles;
  const auto part = [&](std::uint64_t address, std::int64_t rows, std::int64_t columns) {
    return tiles.make(address, {rows, columns}, {16, 32}, DType::float16,
                      "outer=col_major,inner=row_major,fractal_size=512");
  };
  const auto byte = [&](std::uint64_t address) { return tiles.make(address, {1}, {1}); };
  CHECK_FALSE(read_waits(part(0, 16, 32), part(512, 16, 32)));
  CHECK(read_waits(part(0, 17, 32), part(512, 16, 32)));
  CHECK(read_waits(part(0, 32, 32), byte(2047)));
  CHECK_FALSE(read_waits(part(0, 32, 32), byte(2048)));
  CHECK(read_waits(part(0, 2, 20), byte(1024 + 32 + 7)));
  CHECK_FALSE(read_waits(part(0, 2, 20), byte(1024 + 32 + 8)));
  const Tile scales = tiles.make(0, {1, 4}, {4, 16}, DType::float8, "inner=row_major,fractal_size=32");
  CHECK_FALSE(read_waits(scales, byte(32)));
}

TEST_CASE("huge and 4-bit views are compared without listing their bytes") {
  StridedTiles tiles;
  constexpr std::int64_t rows = std::int64_t{1} << 30;
  CHECK_FALSE(read_waits(tiles.make(0, {rows, 64}, {128, 1}), tiles.make(64, {rows, 64}, {256, 1})));
  CHECK(read_waits(tiles.make(0, {rows, 65}, {128, 1}), tiles.make(64, {rows, 64}, {256, 1})));
  CHECK(read_waits(tiles.make(0, {rows, 2}, {rows * rows, 1}), tiles.make(1, {1}, {1})));
  CHECK_FALSE(
      read_waits(tiles.make(0, {4, 8}, {16, 1}, DType::int4), tiles.make(4, {4, 8}, {16, 1}, DType::int4)));
  CHECK(read_waits(tiles.make(0, {4, 9}, {16, 1}, DType::int4), tiles.make(4, {4, 8}, {16, 1}, DType::int4)));
}

}  // namespace
}  // namespace gfsim::pto
