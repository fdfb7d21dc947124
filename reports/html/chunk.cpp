#include "reports/html/chunk.h"

#include <fmt/ranges.h>

#include <bit>
#include <unordered_map>
#include <utility>

#include "reports/html/packed.h"
#include "reports/views/stages.h"
#include "reports/views/token_text.h"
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

void pack_text(Packer& out, std::string_view text) {
  constexpr std::size_t longest = 400;
  out.text(text.size() <= longest
               ? std::string(text)
               : fmt::format("{}... ({} bytes in all)", text.substr(0, longest), text.size()));
}

// A string is written as its number in the chunk, followed the first time by its text.
class StringPacker {
 public:
  void add(Packer& out, const std::string_view& text) {
    const std::size_t known = strings_.size(), number = strings_.number_of(&text);
    out.numbers(number);
    if (number == known) pack_text(out, text);
  }

 private:
  Numbering<std::string_view, SameText> strings_;
};

// What a search looks at. Labels are numbered like strings.
class NamePacker {
 public:
  void add(const analysis::RecordedCore& core, std::uint32_t position, const Highlights::Change& change) {
    const auto [label, is_new] = labels_.try_emplace(label_code(core, position), labels_.size());
    out_.numbers(label->second);
    if (is_new) out_.text(token_label(core, position));
    const std::uint64_t sequence = core.executed[position].sequence;
    out_.numbers(Packer::difference(sequence, std::exchange(sequence_, sequence)), change.kind);
    if (change.kind != 0) out_.numbers(change.group);
    if (core.layout == nullptr) add_lines(core.records[position]);
  }

  std::string finish() const { return out_.finish(); }

 private:
  void add_lines(const pto::Record& record) {
    const bool has_source = record.annotations != nullptr && !record.annotations->source_file.empty();
    // A program's records have their line twice.
    const std::uint64_t trace_line = record.line == record.program_line ? 0 : record.line;
    out_.numbers(Packer::difference(trace_line, std::exchange(trace_line_, trace_line)),
                 std::uint64_t{record.program_line} << 1 | std::uint64_t{has_source});
    if (!has_source) return;
    files_.add(out_, record.annotations->source_file);
    out_.numbers(record.annotations->source_line);
  }

  Packer out_;
  std::unordered_map<Word, std::size_t> labels_;
  StringPacker files_;
  std::uint64_t sequence_ = 0, trace_line_ = 0;
};

class DetailPacker {
 public:
  void add(const analysis::RecordedCore& core, std::uint32_t position, std::uint32_t counterpart) {
    const std::span<const std::uint32_t> producers = core.producers.of(position);
    out_.numbers(other_position(counterpart, position), other_position(core.waited_for[position], position),
                 producers.size());
    for (const std::uint32_t producer : producers) out_.numbers(position - producer);
    if (core.layout != nullptr) {
      for (const NamedField& field : core.layout->fields())
        pack_text(out_, field_json(field, token_words(core, position)));
      return;
    }
    const pto::Operation& operation = *core.records[position].operation;
    add_tiles(operation.inputs);
    add_tiles(operation.outputs);
    out_.numbers(operation.scalars.size());
    for (const pto::Scalar& scalar : operation.scalars) {
      strings_.add(out_, scalar.dtype);
      strings_.add(out_, scalar.value);
    }
    out_.numbers(operation.fault);
  }

  std::string finish() const { return out_.finish(); }

 private:
  static std::uint64_t other_position(std::uint32_t other, std::uint32_t position) {
    return other == analysis::no_position ? 0 : Packer::difference(other, position) + 1;
  }

  // Forms are numbered like strings, and an address is counted from the last of its form.
  void add_tiles(std::span<const pto::Tile* const> tiles) {
    out_.numbers(tiles.size());
    for (const pto::Tile* tile : tiles) {
      const std::size_t form = forms_.number_of(tile);
      out_.numbers(form);
      if (form == addresses_.size()) {
        pack_text(out_, fmt::format("{}[{}] {} {}", spelling(tile->dtype), fmt::join(tile->shape, "x"),
                                    spelling(tile->type), tile->layout));
        addresses_.push_back(0);
      }
      out_.numbers(Packer::difference(tile->address, std::exchange(addresses_[form], tile->address)));
    }
  }

  Packer out_;
  StringPacker strings_;
  Numbering<pto::Tile, SameForm> forms_;
  std::vector<std::uint64_t> addresses_;
};

}  // namespace

void Chunk::pack(const Highlights& highlights) {
  const analysis::RecordedCore& core = selected->core;
  const analysis::RecordedRun& run = highlights.run();
  const std::size_t stages = run.outline().stages.size(), executing = run.outline().executing.value_or(0);
  Packer times;
  NamePacker name_packer;
  DetailPacker detail_packer;
  Time previous_begin = 0;
  for (std::uint32_t position = first; position < last; ++position) {
    const Executed& token = core.executed[position];
    const Passage stamps(token, run.result);
    unsigned skipped = 0;
    for (std::size_t stage = 0; stage < stages; ++stage)
      skipped |= unsigned{token.stamps[stage] == never} << stage;
    times.numbers(skipped, Packer::difference(stamps.begin(), std::exchange(previous_begin, stamps.begin())));
    for (std::size_t stage = 1; stage < stages; ++stage) times.numbers(stamps[stage] - stamps[stage - 1]);
    const auto add_span = [&](Time from, Time to, std::uint64_t what) {
      times.numbers(Packer::difference(from, stamps[executing]), to - from, what);
      begin = std::min(begin, from);
      end = std::max(end, to + 1);
    };
    const std::span<const std::uint32_t> services = highlights.services_of(selected->index, position);
    times.numbers(services.size());
    for (const std::uint32_t i : services)
      add_span(core.services[i].start, core.services[i].end, core.services[i].lane);
    const std::span<const std::uint32_t> steps = highlights.steps_of(selected->index, position);
    times.numbers(steps.size());
    for (const std::uint32_t i : steps)
      add_span(run.path.steps[i].begin, run.path.steps[i].end, run.path.steps[i].cause);

    const Highlights::Change change = highlights.change_of(selected->index, position);
    name_packer.add(core, position, change);
    detail_packer.add(core, position, change.counterpart);
  }
  timing = times.finish();
  names = name_packer.finish();
  details = detail_packer.finish();
}

}  // namespace gfsim
