// Small programs, and their records in forms that are easy to compare.
#pragma once

#include <nlohmann/json.hpp>

#include "tests/harness/files.h"
#include "tests/traces/trace_text.h"
#include "traces/assembly/reader.h"

namespace gfsim::test {

// From "blocks=2 arg.n=5".
inline pto::Launch launch_of(std::string_view keys) {
  pto::Launch launch;
  for (const std::string& key : split(keys, ' ')) {
    if (!key.empty())
      pto::set_launch_key(launch, key.substr(0, key.find('=')), key.substr(key.find('=') + 1));
  }
  return launch;
}

// Lines 1 and 2 of a program: the types `!t` and `!v`. Line 3 opens a function, and line 4 defines `%c0`,
// `%c1`,
// `%c2`, `%c8`, `%true` and the tile `%t` at 0x1000. So `body` starts on line 5.
inline std::string kernel(const std::string& body, const std::string& parameters = "",
                          const std::string& attributes = "") {
  return "!t = !pto.tile_buf<vec, 8x8xf32>\n!v = !pto.tensor_view<?x?xf32>\nfunc.func @k(" + parameters +
         ") " + attributes +
         " {\n%c0 = arith.constant 0 : index %c1 = arith.constant 1 : index %c2 = arith.constant 2 : index "
         "%c8 = arith.constant 8 : index %true = arith.constant true %at = arith.constant 4096 : i64 "
         "%t = pto.alloc_tile addr = %at : !t\n" +
         body + "\n}\n";
}

inline std::unique_ptr<pto::Reader> opened(const std::string& program, std::string_view launch = "") {
  return pto::open_trace_text(program, "k.pto", launch_of(launch));
}

inline std::string lines_of(pto::Reader& reader) {
  StringSink sink;
  pto::convert_trace(reader, pto::Format::json_lines, sink);
  return sink.text;
}

// What each record has at a JSON pointer such as "/output_tiles/0/address", or "-", with spaces between.
inline std::string each_record(const std::string& program, const std::string& pointer,
                               std::string_view launch = "") {
  std::string all;
  for (const std::string& line : split(lines_of(*opened(program, launch)), '\n')) {
    const nlohmann::json value =
        nlohmann::json::parse(line).value(nlohmann::json::json_pointer(pointer), nlohmann::json("-"));
    all += (all.empty() ? "" : " ") + (value.is_string() ? value.get<std::string>() : value.dump());
  }
  return all;
}

inline std::string shipped_program(const std::string& name) {
  return read_file(source_dir() / "traces" / name);
}

}  // namespace gfsim::test
