// Tells the trace formats from each other, and from what is given in their place by mistake.
#include "traces/reader.h"

#include <algorithm>

#include "support/error.h"
#include "support/text.h"
#include "traces/assembly/reader.h"
#include "traces/read/json_reader.h"

namespace gfsim::pto {
namespace {

std::string_view without_leading(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

// Goes through the keys of the object that `head` starts with until one gives its format away.
bool is_canonical_document(std::string_view head) {
  bool has_document_key = false;
  for (head.remove_prefix(1);;) {
    head = without_leading(head, ", \t\r\n");
    const std::string_view key = head.substr(0, json_value_length(head));
    if (key == R"("records")") return true;
    if (key == R"("opcode")") return false;
    has_document_key |= key == R"("schema")" || key == R"("contract_epoch")" || key == R"("metadata")";
    head = without_leading(head.substr(key.size()), ": \t\r\n");
    const std::size_t value_length = json_value_length(head);
    if (!key.starts_with('"') || value_length == head.npos) return has_document_key;
    head.remove_prefix(value_length);
  }
}

// Whether the first line that is no comment is a TOML table header or assignment.
bool looks_like_config(std::string_view head) {
  while (head.starts_with('#')) {
    head = without_leading(head.substr(std::min(head.find('\n'), head.size())), json_spaces);
  }
  constexpr std::string_view key_characters = "abcdefghijklmnopqrstuvwxyz_. ";
  if (head.starts_with('[')) return without_leading(head.substr(1), key_characters).starts_with(']');
  const std::string_view rest = without_leading(head, key_characters);
  return rest.starts_with('=') && rest.substr(1, rest.find('\n')).find("_cycle=") == rest.npos;
}

[[noreturn]] void refuse_as_trace(JsonCursor& cursor) {
  const std::string_view head = cursor.buffered();
  if (looks_like_config(head)) {
    cursor.fail("this looks like a TOML config, not a trace; are the config and the trace swapped?");
  }
  cursor.fail("this is not a trace, which is JSON Lines, a pto-trace document or PTO assembly: " +
              excerpt(head));
}

// Stops soon after the most that a program may have.
std::string rest_of_program(JsonCursor& cursor) {
  std::string text;
  for (std::string_view part;
       text.size() <= assembly::max_program_bytes && !(part = cursor.ahead()).empty();) {
    text += part;
    cursor.advance(part, 0);
  }
  return text;
}

bool starts_json(std::string_view head) {
  if (!head.starts_with('[')) return head.starts_with('{');
  const std::string_view items = without_leading(head.substr(1), json_spaces);
  return items.empty() || items[0] == '{' || items[0] == ']';
}

std::unique_ptr<Reader> open_by_content(InputFile file, const Launch& launch) {
  JsonCursor cursor(std::move(file));
  const std::string name = cursor.file().name();
  // A program keeps its leading white space, so that lines and columns come out right.
  const std::string_view start = without_leading(cursor.ahead(), json_spaces);
  if (!starts_json(start) && !looks_like_config(start) && assembly::looks_like_program(start))
    return assembly::open_program(rest_of_program(cursor), name, launch);
  if (!cursor.skip_space()) throw Error(name + " is empty: it holds no records");
  const std::string_view head = cursor.buffered();
  if (!starts_json(head)) refuse_as_trace(cursor);
  if (!launch.empty())
    throw Error(name + " is a trace, and only a program in PTO assembly takes a launch: " +
                printable(to_options(launch)));
  if (head.starts_with('{') && is_canonical_document(head)) return read_canonical_document(std::move(cursor));
  return read_json_lines(std::move(cursor));
}

}  // namespace

std::unique_ptr<Reader> open_trace(const std::string& path, const Launch& launch) {
  return open_by_content(InputFile(path), launch);
}

std::unique_ptr<Reader> open_trace_text(std::string text, std::string name, const Launch& launch) {
  return open_by_content(InputFile(std::move(text), std::move(name)), launch);
}

}  // namespace gfsim::pto
