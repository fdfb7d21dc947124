// Learns the shapes of records and of their operands, and then reads records of those shapes by their bytes.
#pragma once

#include <array>
#include <vector>

#include "traces/read/shapes/backoff.h"
#include "traces/read/shapes/gap_finder.h"
#include "traces/read/shapes/text_trie.h"
#include "traces/read/text_hash.h"

namespace gfsim::pto {

class RecordScanner {
 public:
  // What is learnt goes into `lasting`, and records point to it. With `canonical`, only records in RFC 8785
  // form may be learnt, and only such are read.
  RecordScanner(Format format, bool canonical, Arena& lasting)
      : finder_(format, canonical), canonical_(canonical), lasting_(lasting) {}

  // Reads the record that `text` starts with into `arena`, and cuts `text` to it. False if it has an unknown
  // shape, name or form of value, or is not valid.
  bool scan(std::string_view& text, Arena& arena);
  const DecodedRecord& record() const { return record_; }
  std::span<const GapText> labels() const { return labels_; }

  void learn(std::string_view text, const DecodedRecord& record);

 private:
  static constexpr std::size_t longest_scanned = std::size_t{1} << 15, most_known_tiles = 1024;
  // A scan saves about what learning a record costs, so scans pay for learning. Failures pay a little.
  static constexpr std::size_t learning_cost = 16, most_credit = 1024 * learning_cost;

  // Each kind of shape holds what its text says outside its gaps.
  struct Shape {
    std::uint32_t newlines = 0;
  };
  struct RecordShape : Shape {
    Operation operation;
    std::string_view source_file;
  };
  struct TileShape : Shape {
    bool bypasses_cache = false;
  };
  struct ScalarShape : Shape {
    std::string_view dtype;
  };
  // A tile whose only gap is its address. Most traces have few of these.
  struct KnownTile : Shape {
    Tile tile;
  };
  struct Layout {
    std::string_view text;
    LayoutTraits traits;
  };

  bool fill_record_gap(Gap gap, std::string_view& text);
  bool fill_tile_gap(Gap gap, std::string_view& text, Tile& tile);
  bool fill_label(Gap gap, std::string_view& text);
  bool fill_operand_gap(Gap gap, std::string_view& text, std::string_view& value);
  template <class TakeItem>
  bool take_list(std::string_view& text, TakeItem take_item);
  bool take_dimensions(std::string_view& text, std::span<const std::int64_t>& dimensions);
  bool take_tiles(std::string_view& text, std::size_t most, std::span<const Tile* const>& tiles);
  Tile* take_tile(std::string_view& text);
  Tile* take_new_tile(std::string_view& text);
  bool take_scalars(std::string_view& text);
  bool take_operands(std::string_view& text);
  bool complete(const RecordShape& shape);

  template <class Leaf>
  Leaf& add_shape(TextTrie<Leaf>& shapes, std::string_view text, const std::vector<FoundGap>& gaps);
  void learn_tiles(const FoundGap& list, std::span<const Tile* const> tiles);

  GapFinder finder_;
  bool canonical_;
  Arena& lasting_;
  std::size_t credit_ = 256 * learning_cost;
  TextTrie<RecordShape> record_shapes_;
  TextTrie<TileShape> tile_shapes_;
  TextTrie<ScalarShape> scalar_shapes_;
  TextTrie<Shape> operand_shapes_;
  TextTrie<KnownTile> known_tiles_;
  std::size_t known_tile_count_ = 0;
  Backoff known_tiles_backoff_{75, 2};
  TextMap<Opcode> opcodes_;
  TextMap<DType> dtypes_;
  TextMap<TileType> tile_types_;
  TextMap<Layout> layouts_;

  // The record that is being scanned.
  Arena* arena_ = nullptr;
  DecodedRecord record_;
  Operation operation_;
  Annotations annotations_;
  AwaitedIds awaited_;
  std::uint64_t fifo_index_ = 0;
  std::vector<GapText> labels_;
  std::vector<Scalar> scalars_;
  std::array<Tile*, max_inputs + max_outputs + max_scratch> tiles_{};
  std::size_t tile_count_ = 0;
  bool has_bad_size_ = false;  // which is right only if the record does not use its shapes
};

}  // namespace gfsim::pto
