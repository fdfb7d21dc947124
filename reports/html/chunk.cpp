#include "reports/html/chunk.h"

#include <fmt/ranges.h>

#include <bit>
#include <unordered_map>
#include <utility>

#include "reports/html/packed.h"
#include "support/mix.h"
#include "traces/names.h"

namespace gfsim {
namespace {

// Tiles that differ at most in their addresses.
struct SameForm {
  std::size_t operator()(const pto::Tile* tile) const {
    std::uint64_t hash =
        std::hash<std::string_view>()(tile->layout) + static_cast<std::uint64_t>(tile->dtype);
    for (const std::int64_t extent : tile->shape) hash = hash * mix_step + static_cast<std::uint64_t>(extent);
    return hash;
  }
  bool operator()(const pto::Tile* a, const pto::Tile* b) const {
    return a == b || (a->dtype == b->dtype && a->type == b->type && a->layout == b->layout &&
                      std::ranges::equal(a->shape, b->shape));
  }
};

struct SameText {
  std::size_t operator()(const std::string_view* text) const { return std::hash<std::string_view>()(*text); }
  bool operator()(const std::string_view* a, const std::string_view* b) const { return *a == *b; }
};

// Numbers items of the trace as they first come. Records share them, so most are known by their address.
template <class Item, class Same>
class Numbering {
 public:
  std::size_t size() const { return numbers_.size(); }
  std::size_t number_of(const Item* item) {
    auto& [recent, number] = recent_[std::bit_cast<std::uintptr_t>(item) / sizeof(Item) % recent_.size()];
    if (std::exchange(recent, item) != item) number = numbers_.try_emplace(item, size()).first->second;
    return number;
  }

 private:
  std::array<std::pair<const Item*, std::size_t>, 512> recent_{};
  std::unordered_map<const Item*, std::size_t, Same, Same> numbers_;
};

// A string is written as its number in the chunk, followed the first time by its text.
class DetailPacker {
 public:
  void add(const pto::Record& record, std::uint32_t position, std::span<const std::uint32_t> producers) {
    out_.numbers(Packer::difference(record.sequence, std::exchange(sequence_, record.sequence)),
                 Packer::difference(record.line, std::exchange(line_, record.line)), producers.size());
    for (const std::uint32_t producer : producers) out_.numbers(position - producer);
    const pto::Operation& operation = *record.operation;
    add_tiles(operation.inputs);
    add_tiles(operation.outputs);
    out_.numbers(operation.scalars.size());
    for (const pto::Scalar& scalar : operation.scalars) {
      add_string(scalar.dtype);
      add_string(scalar.value);
    }
    const bool has_source = record.annotations != nullptr && !record.annotations->source_file.empty();
    out_.numbers(unsigned{has_source} | unsigned{operation.fault} << 1);
    if (!has_source) return;
    add_string(record.annotations->source_file);
    out_.numbers(record.annotations->source_line);
  }

  std::string finish() const { return out_.finish(); }

 private:
  void add_text(std::string_view text) {
    constexpr std::size_t longest = 400;
    out_.text(text.size() <= longest
                  ? std::string(text)
                  : fmt::format("{}... ({} bytes in all)", text.substr(0, longest), text.size()));
  }

  void add_string(const std::string_view& text) {
    const std::size_t known = strings_.size(), number = strings_.number_of(&text);
    out_.numbers(number);
    if (number == known) add_text(text);
  }

  // Forms are numbered like strings, and an address is counted from the last of its form.
  void add_tiles(std::span<const pto::Tile* const> tiles) {
    out_.numbers(tiles.size());
    for (const pto::Tile* tile : tiles) {
      const std::size_t form = forms_.number_of(tile);
      out_.numbers(form);
      if (form == addresses_.size()) {
        add_text(fmt::format("{}[{}] {} {}", spelling(tile->dtype), fmt::join(tile->shape, "x"),
                             spelling(tile->type), tile->layout));
        addresses_.push_back(0);
      }
      out_.numbers(Packer::difference(tile->address, std::exchange(addresses_[form], tile->address)));
    }
  }

  Packer out_;
  Numbering<std::string_view, SameText> strings_;
  Numbering<pto::Tile, SameForm> forms_;
  std::vector<std::uint64_t> addresses_;
  std::uint64_t sequence_ = 0, line_ = 0;
};

}  // namespace

void InstructionChunk::pack(const Highlights& highlights, const LaneIndex& lane_of) {
  Packer times;
  DetailPacker rest;
  Time last_alloc = 0;
  for (std::uint32_t position = first; position < last; ++position) {
    const davinci::Executed& instruction = core->executed[position];
    const auto [alloc, rename, dispatch, issue, start, complete, retire] = instruction.stamps;
    const std::span<const std::uint32_t> steps = highlights.steps_of(core->block, position);
    times.numbers(static_cast<std::uint64_t>(instruction.opcode), lane_of(instruction),
                  highlights.change_of(core->block, position), alloc - std::exchange(last_alloc, alloc),
                  rename - alloc, dispatch - rename, issue - dispatch, start - issue, complete - start,
                  retire - complete, steps.size());
    begin = std::min(begin, alloc);
    end = std::max(end, retire + 1);
    for (const std::uint32_t index : steps) {
      const PathStep& step = highlights.path()->steps[index];
      times.numbers(Packer::difference(step.begin, start), step.end - step.begin, highlights.cause_of(index));
      begin = std::min(begin, step.begin);
      end = std::max(end, step.end);
    }
    rest.add(core->records[position], position, core->producers.of(position));
  }
  timing = times.finish();
  details = rest.finish();
}

}  // namespace gfsim
