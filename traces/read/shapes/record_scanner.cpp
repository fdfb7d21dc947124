#include "traces/read/shapes/record_scanner.h"

#include "traces/read/tile_size.h"

namespace gfsim::pto {
namespace {

// No learnt name has an escape, so a match is the whole string.
template <class Value>
const Value* take_name(std::string_view& text, const TextMap<Value>& names) {
  const std::string_view name = text.substr(0, text.find('"'));
  const auto found = names.find(name);
  if (found == names.end()) return nullptr;
  text.remove_prefix(name.size());
  return &found->second;
}

template <class Value>
bool take_name(std::string_view& text, const TextMap<Value>& names, Value& value) {
  const Value* const found = take_name(text, names);
  if (found != nullptr) value = *found;
  return found != nullptr;
}

}  // namespace

template <class TakeItem>
bool RecordScanner::take_list(std::string_view& text, TakeItem take_item) {
  std::string_view rest = text;
  const auto skip_space = [&] {
    for (; !rest.empty() && rest[0] <= ' ' && !canonical_; rest.remove_prefix(1)) {
      if (rest[0] != ' ' && rest[0] != '\n' && rest[0] != '\r' && rest[0] != '\t') return;
      record_.newlines += rest[0] == '\n' ? 1 : 0;
    }
  };
  if (!take_prefix(rest, "[")) return false;
  skip_space();
  if (!take_prefix(rest, "]")) {
    do {
      skip_space();
      if (!take_item(rest)) return false;
      skip_space();
    } while (take_prefix(rest, ","));
    if (!take_prefix(rest, "]")) return false;
  }
  text = rest;
  return true;
}

inline bool RecordScanner::fill_label(Gap gap, std::string_view& text) {
  const std::string_view start = text;
  if (!take_label(text, gap, canonical_, record_)) return false;
  labels_.push_back({gap, text_before(start, text)});
  return true;
}

inline bool RecordScanner::take_dimensions(std::string_view& text,
                                           std::span<const std::int64_t>& dimensions) {
  std::array<std::int64_t, max_rank> read;
  std::size_t rank = 0;
  const bool taken = take_list(text, [&](std::string_view& item) {
    if (rank == max_rank) return false;
    std::int64_t& dimension = read[rank++];
    if (take_number(item, dimension)) return true;
    has_bad_size_ = true;
    return !canonical_ && take_unused_dimension(item, dimension);
  });
  if (taken) dimensions = arena_->copy(std::span<const std::int64_t>(read.data(), rank));
  return taken;
}

inline bool RecordScanner::fill_tile_gap(Gap gap, std::string_view& text, Tile& tile) {
  switch (gap) {
    case Gap::address:
      return take_address(text, tile.address);
    case Gap::decimal_address:
      return take_number(text, tile.address);
    case Gap::dtype:
      return take_name(text, dtypes_, tile.dtype);
    case Gap::tile_type:
      return take_name(text, tile_types_, tile.type);
    case Gap::layout: {
      const Layout* const layout = take_name(text, layouts_);
      if (layout == nullptr) return false;
      tile.layout = layout->text;
      tile.traits = layout->traits;
      return true;
    }
    case Gap::ignored:
      return fill_label(gap, text);
    default:
      return take_dimensions(text, gap == Gap::shape     ? tile.shape
                                   : gap == Gap::strides ? tile.strides
                                                         : tile.physical);
  }
}

[[gnu::noinline, gnu::flatten]] Tile* RecordScanner::take_new_tile(std::string_view& text) {
  const std::string_view start = text;
  const std::size_t labels_before = labels_.size();
  const std::uint32_t newlines_before = record_.newlines;
  GapText address{Gap::none};
  Tile& tile = arena_->make<Tile>();
  tile.traits.absent = true;
  const TileShape* const shape = tile_shapes_.take(text, [&](Gap gap, std::string_view& at) {
    const std::string_view value = at;
    if (!fill_tile_gap(gap, at, tile)) return false;
    if (gap == Gap::address) address = {gap, text_before(value, at)};
    return true;
  });
  if (shape == nullptr) return nullptr;
  record_.newlines += shape->newlines;
  tile.bypasses_cache = shape->bypasses_cache;
  has_bad_size_ = has_bad_size_ || measure(tile) != SizeFault::none;

  if (known_tile_count_ < most_known_tiles && !known_tiles_backoff_.paused() && !has_bad_size_ &&
      address.gap != Gap::none && labels_.size() == labels_before) {
    ++known_tile_count_;
    KnownTile& known = known_tiles_.add(text_before(start, text), std::array{address}, lasting_);
    known = {{record_.newlines - newlines_before}, tile};
    for (auto* dimensions : {&known.tile.shape, &known.tile.strides, &known.tile.physical})
      *dimensions = lasting_.copy(*dimensions);
  }
  return &tile;
}

inline Tile* RecordScanner::take_tile(std::string_view& text) {
  std::uint64_t address = 0;
  const KnownTile* const known =
      known_tiles_backoff_.paused()
          ? nullptr
          : known_tiles_.take(text, [&](Gap, std::string_view& at) { return take_address(at, address); });
  known_tiles_backoff_.count(known != nullptr);
  if (known == nullptr) return take_new_tile(text);
  record_.newlines += known->newlines;
  Tile& tile = arena_->make<Tile>(known->tile);
  tile.address = address;
  return &tile;
}

inline bool RecordScanner::take_tiles(std::string_view& text, std::size_t most,
                                      std::span<const Tile* const>& tiles) {
  const std::size_t first = tile_count_;
  const bool taken = take_list(text, [&](std::string_view& item) {
    if (tile_count_ - first >= most) return false;
    Tile* tile = take_tile(item);
    tiles_[tile_count_++] = tile;
    return tile != nullptr;
  });
  if (taken) tiles = arena_->copy(std::span<const Tile* const>(tiles_.data() + first, tile_count_ - first));
  return taken;
}

inline bool RecordScanner::fill_operand_gap(Gap gap, std::string_view& text, std::string_view& value) {
  if (gap == Gap::ignored) return fill_label(gap, text);
  const std::string_view start = text;
  std::uint64_t number = 0;
  if (!(gap == Gap::word ? take_word(text) : take_number(text, number))) return false;
  if (gap == Gap::result) awaited_.results.push_back(number);
  value = text_before(start, text);
  return true;
}

inline bool RecordScanner::take_scalars(std::string_view& text) {
  scalars_.clear();
  const bool taken = take_list(text, [&](std::string_view& item) {
    std::string_view value;
    const ScalarShape* const shape = scalar_shapes_.take(
        item, [&](Gap gap, std::string_view& at) { return fill_operand_gap(gap, at, value); });
    if (shape == nullptr || scalars_.size() == max_scalars) return false;
    record_.newlines += shape->newlines;
    scalars_.push_back({shape->dtype, arena_->copy(value)});
    return true;
  });
  if (taken) operation_.scalars = arena_->copy(std::span<const Scalar>(scalars_));
  return taken;
}

inline bool RecordScanner::take_operands(std::string_view& text) {
  return take_list(text, [&](std::string_view& item) {
    std::string_view unused;
    const Shape* const shape = operand_shapes_.take(
        item, [&](Gap gap, std::string_view& at) { return fill_operand_gap(gap, at, unused); });
    if (shape != nullptr) record_.newlines += shape->newlines;
    return shape != nullptr;
  });
}

inline bool RecordScanner::fill_record_gap(Gap gap, std::string_view& text) {
  switch (gap) {
    case Gap::opcode:
      return take_name(text, opcodes_, operation_.opcode);
    case Gap::inputs:
      // Whether the last input is allowed depends on the opcode, which the decoder judges.
      return take_tiles(text, max_inputs - 1, operation_.inputs);
    case Gap::outputs:
      return take_tiles(text, max_outputs, operation_.outputs);
    case Gap::scratch:
      return take_tiles(text, max_scratch, operation_.scratch);
    case Gap::scalars:
      return take_scalars(text);
    case Gap::operands:
      return take_operands(text);
    case Gap::dependencies:
      return take_list(text,
                       [&](std::string_view& id) { return take_number(id, awaited_.listed.emplace_back()); });
    case Gap::issue_time:
      return take_number(text, annotations_.issue_time);
    case Gap::source_line:
      return take_number(text, annotations_.source_line);
    case Gap::source_column:
      return take_number(text, annotations_.source_column);
    case Gap::fifo_index:
      return take_number(text, fifo_index_);
    default:
      return fill_label(gap, text);
  }
}

inline bool RecordScanner::complete(const RecordShape& shape) {
  if (only_binds_addresses(operation_.opcode)) {
    for (Tile* const tile : std::span(tiles_).first(tile_count_)) tile->elements = 0;
  } else if (has_bad_size_) {
    return false;
  }
  Operation& operation = arena_->make<Operation>(shape.operation);
  operation.opcode = operation_.opcode;
  operation.inputs = operation_.inputs;
  operation.outputs = operation_.outputs;
  operation.scratch = operation_.scratch;
  operation.scalars = operation_.scalars;
  if (operation.fifo != nullptr) {
    Fifo& fifo = arena_->make<Fifo>(*operation.fifo);
    fifo.index = fifo_index_;
    operation.fifo = &fifo;
  }
  record_.operation = &operation;
  record_.newlines += shape.newlines;
  annotations_.source_file = shape.source_file;
  if (!is_worth_annotating(annotations_, awaited_)) return true;
  if (awaited_.listed_twice()) return false;
  annotate(record_, annotations_, awaited_, *arena_);
  return true;
}

[[gnu::flatten]] bool RecordScanner::scan(std::string_view& text, Arena& arena) {
  arena_ = &arena;
  record_ = {};
  operation_.scalars = {};
  operation_.scratch = {};
  annotations_ = {};
  awaited_.clear();
  labels_.clear();
  tile_count_ = 0;
  has_bad_size_ = false;
  std::string_view rest = text.substr(0, longest_scanned);
  const RecordShape* const shape =
      record_shapes_.take(rest, [this](Gap gap, std::string_view& at) { return fill_record_gap(gap, at); });
  if (shape == nullptr || !complete(*shape)) return false;
  text = text_before(text, rest);
  credit_ += learning_cost;
  return true;
}

}  // namespace gfsim::pto
