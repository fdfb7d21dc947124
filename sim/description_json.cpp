#include "sim/description_json.h"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "support/error.h"
#include "support/text.h"

namespace gfsim {
namespace description_file {

using D = Description;
using Document = nlohmann::json;

// The one list of each part's members, for both writing and reading.
#define MEMBER(name) visit(#name, &Part::name)
template <class Part>
void for_each_member(auto&& visit) {
  if constexpr (std::is_same_v<Part, D::Core>) {
    MEMBER(name), MEMBER(sources);
  } else if constexpr (std::is_same_v<Part, D::Stage>) {
    MEMBER(name), MEMBER(is_pop), MEMBER(queues), MEMBER(letter), MEMBER(counted_by);
  } else if constexpr (std::is_same_v<Part, D::Lane>) {
    MEMBER(name), MEMBER(kind), MEMBER(gauge), MEMBER(window), MEMBER(queue), MEMBER(core);
  } else if constexpr (std::is_same_v<Part, D::Total>) {
    MEMBER(name), MEMBER(kind), MEMBER(queues), MEMBER(field), MEMBER(share_of), MEMBER(bytes_per_cycle);
  } else if constexpr (std::is_same_v<Part, D::Caveat>) {
    MEMBER(name), MEMBER(what), MEMBER(why), MEMBER(opcodes);
  } else if constexpr (std::is_same_v<Part, D::WhatIf::Change>) {
    MEMBER(key), MEMBER(times), MEMBER(plus);
  } else if constexpr (std::is_same_v<Part, D::WhatIf>) {
    MEMBER(description), MEMBER(changes), MEMBER(lane_kind), MEMBER(changes_prices), MEMBER(if_waited_on);
  } else {
    MEMBER(cores), MEMBER(feed), MEMBER(stages), MEMBER(lanes), MEMBER(totals), MEMBER(caveats);
    MEMBER(what_ifs), MEMBER(labels), MEMBER(causes), MEMBER(headline_gauges), MEMBER(clock_mhz);
    MEMBER(peak_gauges), MEMBER(peak_bytes_per_cycle), MEMBER(peak_macs_per_cycle);
  }
}
#undef MEMBER

constexpr std::array<std::string_view, 3> total_kinds{"sum", "bytes", "counts"};

template <class Value>
concept IsList = requires(Value list) { list.emplace_back(); };
template <class Value>
concept IsMap = requires { typename Value::mapped_type; };

template <class Value>
Document write(const Value& value) {
  if constexpr (std::is_enum_v<Value>) {
    return total_kinds.at(static_cast<std::size_t>(value));
  } else if constexpr (IsList<Value>) {
    Document list = Document::array();
    for (const auto& item : value) list.push_back(write(item));
    return list;
  } else if constexpr (std::is_aggregate_v<Value>) {
    static const Value defaults{};
    Document object = Document::object();
    for_each_member<Value>([&](const char* name, auto member) {
      if (Document given = write(value.*member); given != write(defaults.*member))
        object[name] = std::move(given);
    });
    return object;
  } else {
    return value;
  }
}

template <class Value>
void read(const Document& json, const std::string& path, Value& value) {
  const auto require = [&](bool holds, const std::string& what) {
    if (!holds) throw Error(printable(path) + " must be " + what);
  };
  if constexpr (std::is_enum_v<Value>) {
    const auto found = std::ranges::find(total_kinds, json.is_string() ? json.get<std::string>() : "");
    require(found != total_kinds.end(), "sum, bytes or counts");
    value = static_cast<Value>(found - total_kinds.begin());
  } else if constexpr (IsList<Value>) {
    require(json.is_array(), "a list");
    for (const Document& item : json) {
      const std::string place = path + "[" + std::to_string(value.size()) + "]";
      read(item, place, value.emplace_back());
    }
  } else if constexpr (IsMap<Value> || std::is_aggregate_v<Value>) {
    require(json.is_object(), "an object");
    for (const auto& item : json.items()) {
      const std::string place = path.empty() ? item.key() : path + "." + item.key();
      bool known = IsMap<Value>;
      if constexpr (IsMap<Value>) {
        read(item.value(), place, value[item.key()]);
      } else {
        for_each_member<Value>([&](const char* name, auto member) {
          if (item.key() == name) read(item.value(), place, value.*member), known = true;
        });
      }
      if (!known) throw Error("unknown key " + printable(place));
    }
  } else if constexpr (std::is_same_v<Value, std::string>) {
    require(json.is_string(), "text");
    value = json.get<std::string>();
    require(std::ranges::none_of(value, [](unsigned char c) { return c < ' ' || c == 0x7f; }),
            "one line of text");
  } else {
    constexpr bool is_flag = std::is_same_v<Value, bool>;
    require(is_flag ? json.is_boolean() : json.is_number_unsigned(),
            is_flag ? "true or false" : "a whole number");
    value = json.get<Value>();
  }
}

}  // namespace description_file

nlohmann::json description_json(const Description& description) {
  return description_file::write(description);
}

Description parse_description(std::string_view json) {
  Description description;
  description_file::read(nlohmann::json::parse(json, nullptr, false), "", description);
  return description;
}

}  // namespace gfsim
