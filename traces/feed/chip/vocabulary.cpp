#include "traces/feed/chip/vocabulary.h"

#include <fmt/format.h>

#include <sstream>

#include "support/error.h"

namespace gfsim::pto::chip {
namespace {

constexpr std::string_view sizing_table = "sized_by", narrow_suffix = ".16_bit";

template <class Named>
std::size_t position_named(const Named& all, const std::string& name, const std::string& key,
                           auto name_of_item) {
  const auto found = std::ranges::find(all, name, name_of_item);
  if (found == all.end())
    throw Error(fmt::format("the graph's feed option {} has an unknown name: {}", key, name));
  return static_cast<std::size_t>(found - all.begin());
}

}  // namespace

Vocabulary::Vocabulary(const Graph& graph, const Layout& layout)
    : id(layout.at("id")),
      address(layout.at("address")),
      lane(layout.at("lane")),
      role(layout.at("role")),
      reason(layout.at("reason")),
      gate(layout.at("gate")),
      gate_count(layout.at("gate_count")),
      await(layout.at("await")),
      await_count(layout.at("await_count")),
      posts(layout.at("posts")),
      words(layout.words()),
      layout_(layout) {
  if (posts.count < 3) throw Error("the field `posts` of a chip's tokens needs three elements");
  for (const auto& [key, text] : graph.description.feed) read_option(key, text);
}

// Each is a list of words with spaces between: names, or names and numbers in turn.
void Vocabulary::read_option(const std::string& key, const std::string& text) {
  std::istringstream list(text);
  std::string name;
  Word number = 0;
  if (key == "window") {
    list >> number;
    window = std::clamp<std::size_t>(number, 1, 256);
  } else if (key == "cube_pipes" || key == "vector_pipes") {
    while (list >> name) {
      (key == "cube_pipes" ? cube_pipes_ : vector_pipes_)
          .push_back(static_cast<Pipe>(position_named(pipe_names, name, key, std::identity())));
    }
  } else if (key == "memories") {
    while (list >> name >> number)
      memory_bytes[position_named(tile_type_names, name, key, std::identity())] = number;
  } else if (constexpr std::string_view prefix = "by_opcode."; key.starts_with(prefix)) {
    OpcodeTable& table = tables_[key.substr(prefix.size())];
    while (list >> name >> number) table[position_named(opcodes, name, key, &OpcodeInfo::name)] = number;
  }
}

std::optional<Word> Vocabulary::lane_of(std::size_t unit, Pipe pipe) const {
  const auto found = std::ranges::find(pipes_of(unit), pipe);
  return found == pipes_of(unit).end() ? std::nullopt : std::optional<Word>(found - pipes_of(unit).begin());
}

const Extent& Vocabulary::measured(const Form& form, const Action& action) const {
  if (action.role == Role::transfer) return form.global;
  if (action.pipe == Pipe::mte1) return form.output;
  const auto sizing = tables_.find(sizing_table);
  if (action.pipe != Pipe::v || sizing == tables_.end()) return form.first_input;
  const Word choice = sizing->second[static_cast<std::size_t>(form.opcode)];
  return choice == 0 ? form.output : choice == 1 ? form.first_input : form.largest;
}

void Vocabulary::describe(const Form& form, const Action& action, Word* token) const {
  const auto fill = [&](std::string_view name, auto value) {
    if (const Field* field = layout_.find(name))
      field->set(token, std::min(static_cast<Word>(value), low_bits(field->width)));
  };
  fill("role", action.role);
  fill("pipe", action.pipe);
  fill("opcode", form.opcode);
  if (action.role != Role::work && action.role != Role::transfer) return;
  const Extent& extent = measured(form, action);
  fill("rows", extent.rows);
  fill("row_bytes", extent.row_bytes);
  fill("pitch", extent.pitch);
  fill("element_bytes", extent.element_bytes);
  fill("tile_rows", extent.tile_rows);
  fill("columns", form.columns);
  fill("destination", form.destination);
  fill("transfers", action.role == Role::transfer);
  fill("stores", form.stores);
  fill("bypasses", form.bypasses_cache && !form.always_hits);
  fill("hits", form.always_hits);
  // A table whose name has the suffix comes after the plain one, and so replaces it.
  for (const auto& [name, table] : tables_) {
    const bool is_narrow = name.ends_with(narrow_suffix);
    if (is_narrow && extent.element_bytes > 2) continue;
    fill(std::string_view(name).substr(0, name.size() - (is_narrow ? narrow_suffix.size() : 0)),
         table[static_cast<std::size_t>(form.opcode)]);
  }
}

}  // namespace gfsim::pto::chip
