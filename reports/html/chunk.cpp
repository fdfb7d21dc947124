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

// A string is written as its number in the chunk, followed the first time by its text.
class DetailPacker {
 public:
  void add(const pto::Record& record, std::uint32_t position, std::span<const std::uint32_t> producers) {
    out_.difference(record.sequence, std::exchange(sequence_, record.sequence));
    out_.difference(record.line, std::exchange(line_, record.line));
    out_.number(producers.size());
    for (const std::uint32_t producer : producers) out_.number(position - producer);
    const pto::Operation& operation = *record.operation;
    add_tiles(operation.inputs);
    add_tiles(operation.outputs);
    out_.number(operation.scalars.size());
    for (const pto::Scalar& scalar : operation.scalars) {
      add_string(scalar.dtype);
      add_string(scalar.value);
    }
    const bool has_source = record.annotations != nullptr && !record.annotations->source_file.empty();
    out_.number(unsigned{has_source} | unsigned{operation.fault} << 1);
    if (!has_source) return;
    add_string(record.annotations->source_file);
    out_.number(record.annotations->source_line);
  }

  std::string finish() const { return out_.finish(); }

 private:
  void add_text(std::string_view text) {
    constexpr std::size_t longest = 400;
    out_.text(text.size() <= longest
                  ? std::string(text)
                  : fmt::format("{}... ({} bytes in all)", text.substr(0, longest), text.size()));
  }

  void add_string(std::string_view text) {
    const auto [entry, is_new] = strings_.try_emplace(text, strings_.size());
    out_.number(entry->second);
    if (is_new) add_text(text);
  }

  // Forms are numbered like strings, and an address is counted from the last of its form.
  void add_tiles(std::span<const pto::Tile* const> tiles) {
    out_.number(tiles.size());
    for (const pto::Tile* tile : tiles) {
      const std::size_t form = form_of(tile);
      out_.number(form);
      if (form == addresses_.size()) {
        add_text(fmt::format("{}[{}] {} {}", spelling(tile->dtype), fmt::join(tile->shape, "x"),
                             spelling(tile->type), tile->layout));
        addresses_.push_back(0);
      }
      out_.difference(tile->address, std::exchange(addresses_[form], tile->address));
    }
  }

  // Records share their tiles, so most are known by their place in memory.
  std::size_t form_of(const pto::Tile* tile) {
    auto& [recent, form] =
        recent_forms_[std::bit_cast<std::uintptr_t>(tile) / sizeof(pto::Tile) % recent_forms_.size()];
    if (std::exchange(recent, tile) != tile) form = forms_.try_emplace(tile, forms_.size()).first->second;
    return form;
  }

  Packer out_;
  std::array<std::pair<const pto::Tile*, std::size_t>, 512> recent_forms_{};
  std::unordered_map<std::string_view, std::size_t> strings_;
  std::unordered_map<const pto::Tile*, std::size_t, SameForm, SameForm> forms_;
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
    const Time alloc = instruction.stamps.front();
    times.number(static_cast<std::uint64_t>(instruction.opcode));
    times.number(lane_of(instruction));
    times.number(highlights.change_of(core->block, position));
    times.number(alloc - std::exchange(last_alloc, alloc));
    for (std::size_t i = 1; i < instruction.stamps.size(); ++i)
      times.number(instruction.stamps[i] - instruction.stamps[i - 1]);
    begin = std::min(begin, alloc);
    end = std::max(end, instruction.stamps.back() + 1);

    const std::span<const std::uint32_t> steps = highlights.steps_of(core->block, position);
    times.number(steps.size());
    for (const std::uint32_t index : steps) {
      const PathStep& step = highlights.path()->steps[index];
      times.difference(step.begin, instruction[davinci::Stage::start]);
      times.number(step.end - step.begin);
      times.number(highlights.cause_of(index));
      begin = std::min(begin, step.begin);
      end = std::max(end, step.end);
    }
    rest.add(core->records[position], position, core->producers.of(position));
  }
  timing = times.finish();
  details = rest.finish();
}

}  // namespace gfsim
