#include "reports/block_pages.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "blocks/catalog.h"
#include "support/error.h"
#include "support/nearest.h"
#include "support/text.h"

namespace gfsim {
namespace {

constexpr unsigned blocks_format_version = 1;
constexpr std::size_t block_text_columns = 100;

std::string_view name_of(Direction direction) {
  return std::array{"in", "out", "watch"}.at(static_cast<std::size_t>(direction));
}

std::string_view name_of(ParamKind kind) {
  return std::array{"structural", "policy", "constant", "list", "field", "expression"}.at(
      static_cast<std::size_t>(kind));
}

std::string span_text(std::uint64_t min, std::uint64_t max) {
  return min == max ? with_commas(min) : with_commas(min) + " to " + with_commas(max);
}

std::string quoted_names(const std::vector<std::string_view>& names) {
  std::string text;
  for (const std::string_view name : names) text += fmt::format("{}`{}`", text.empty() ? "" : ", ", name);
  return text;
}

std::string values_text(const ParamSpec& param) {
  const std::string span = span_text(param.min, param.max);
  if (param.kind == ParamKind::policy) return quoted_names(param.choices) + "; default the first";
  if (param.kind == ParamKind::list) return "each " + span;
  if (param.kind == ParamKind::expression)
    return fmt::format("over the fields of `{}`; results: {}", param.port, span);
  if (param.kind != ParamKind::field) return span + "; default " + with_commas(param.initial);
  return fmt::format("a field of `{}`{}{}", param.port,
                     param.max > 1 ? "; up to " + with_commas(param.max) + " elements" : "",
                     param.min == 0 ? "; optional" : "");
}

// A heading and rows. The last column is prose.
using SpecTable = std::vector<std::vector<std::string>>;

std::vector<SpecTable> tables_of(const BlockSpec& spec) {
  SpecTable ports{{"Port", "Direction", "Queues", "Carries"}};
  for (const PortSpec& port : spec.ports) {
    ports.push_back({quoted_names({port.name}), std::string(name_of(port.direction)),
                     span_text(port.min, port.max), std::string(port.help)});
  }
  SpecTable params{{"Parameter", "Kind", "Values", "Meaning"}};
  for (const ParamSpec& param : spec.params) {
    params.push_back({quoted_names({param.name}), std::string(name_of(param.kind)), values_text(param),
                      std::string(param.help)});
  }
  SpecTable gauges{{"Gauge", "Capacity", "Counts"}};
  for (const GaugeSpec& gauge : spec.gauges) {
    gauges.push_back({fmt::format("`{}`{}", gauge.name,
                                  gauge.per.empty() ? "" : fmt::format(", for each `{}`", gauge.per)),
                      gauge.capacity.empty() ? "1" : quoted_names({gauge.capacity}),
                      std::string(gauge.help)});
  }
  std::vector tables{ports, params, gauges};
  std::erase_if(tables, [](const SpecTable& table) { return table.size() == 1; });
  return tables;
}

std::string origin_text(const BlockSpec& spec) {
  return fmt::format("Version {0}, declared in `blocks/{1}/{1}.h`.", spec.version, spec.kind);
}

std::string indented_prose(std::string_view text, std::size_t indent) {
  std::string lines;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t room = block_text_columns - indent;
    const std::string_view line = rest.substr(0, rest.size() <= room ? rest.npos : rest.rfind(' ', room));
    lines.append(indent, ' ').append(line).append("\n");
    rest = trimmed(rest.substr(line.size()));
  }
  return lines;
}

std::string markdown_table(const SpecTable& table) {
  const auto line = [](const std::vector<std::string>& cells) {
    std::string text = "|";
    for (const std::string& cell : cells) text += " " + cell + " |";
    return text + "\n";
  };
  std::string text = "\n" + line(table[0]) + line(std::vector<std::string>(table[0].size(), "---"));
  for (std::size_t row = 1; row < table.size(); ++row) text += line(table[row]);
  return text;
}

nlohmann::ordered_json param_json(const ParamSpec& param) {
  nlohmann::ordered_json json{{"name", param.name}, {"kind", name_of(param.kind)}};
  if (param.kind == ParamKind::policy) {
    json["choices"] = param.choices;
    json["default"] = param.choices.front();
  } else {
    json["min"] = param.min;
    json["max"] = param.max;
  }
  if (param.kind == ParamKind::structural || param.kind == ParamKind::constant)
    json["default"] = param.initial;
  if (!param.port.empty()) json["port"] = param.port;
  json["help"] = param.help;
  return json;
}

nlohmann::ordered_json block_json(const BlockSpec& spec) {
  using Json = nlohmann::ordered_json;
  const auto or_null = [](std::string_view name) { return name.empty() ? Json() : Json(name); };
  Json ports = Json::array(), params = Json::array(), gauges = Json::array();
  for (const PortSpec& port : spec.ports) {
    ports.push_back({{"name", port.name},
                     {"direction", name_of(port.direction)},
                     {"min", port.min},
                     {"max", port.max},
                     {"carries", or_null(port.carries)},
                     {"mixed", port.mixed},
                     {"help", port.help}});
  }
  for (const ParamSpec& param : spec.params) params.push_back(param_json(param));
  for (const GaugeSpec& gauge : spec.gauges) {
    gauges.push_back({{"name", gauge.name},
                      {"per", or_null(gauge.per)},
                      {"capacity", or_null(gauge.capacity)},
                      {"help", gauge.help}});
  }
  return {{"name", spec.kind},       {"version", spec.version},
          {"summary", spec.summary}, {"timing", spec.timing},
          {"ports", ports},          {"parameters", params},
          {"gauges", gauges},        {"format_version", blocks_format_version}};
}

}  // namespace

BlockSpecs public_blocks() {
  BlockSpecs specs = catalog();
  std::erase_if(specs, [](const BlockSpec* spec) { return !spec->is_public; });
  return specs;
}

const BlockSpec& block_named(std::string_view kind) {
  std::vector<std::string_view> known;
  for (const BlockSpec* spec : catalog()) {
    if (equal_ignoring_case(spec->kind, kind)) return *spec;
    known.push_back(spec->kind);
  }
  throw Error(fmt::format("there is no block '{}'{}", printable(std::string(kind)), suggestion(kind, known)));
}

std::string block_list_text(const BlockSpecs& specs) {
  std::string text;
  for (const BlockSpec* spec : specs) text += fmt::format("{:<10}{}\n", spec->kind, spec->summary);
  return text;
}

std::string block_text(const BlockSpec& spec) {
  std::string text = indented_prose(fmt::format("{}: {} {}", spec.kind, spec.summary, origin_text(spec)), 0);
  text += "\nTiming\n" + indented_prose(spec.timing, 2);
  for (const SpecTable& table : tables_of(spec)) {
    text += "\n" + table[0][0] + "s\n";
    for (std::size_t row = 1; row < table.size(); ++row) {
      std::string facts;
      for (std::size_t column = 1; column + 1 < table[row].size(); ++column) {
        facts += fmt::format("  {}: {}.", table[0][column], table[row][column]);
      }
      text += indented_prose(table[row][0] + "  " + table[row].back() + ".", 2) +
              indented_prose(trimmed(facts), 6);
    }
  }
  return text;
}

std::string blocks_json(const BlockSpecs& specs) {
  auto list = nlohmann::ordered_json::array();
  for (const BlockSpec* spec : specs) list.push_back(block_json(*spec));
  return list.dump(2) + "\n";
}

std::string blocks_markdown(const BlockSpecs& specs) {
  std::string page =
      "# The blocks\n\n"
      "This lists the ports, parameters and timing of one block:\n\n```sh\ngfsim blocks engine\n```\n\n"
      "This page has the same for all of them, as `gfsim blocks --markdown` prints it. [Writing a "
      "topology](topologies.md) shows how to "
      "connect blocks.\n\n"
      "A block's timing says what it does within one epoch, which is one cycle of its clock. The time "
      "between blocks is the latency of\ntheir queues. A gauge is a level inside a block, which shows in "
      "occupancy reports, traces and deadlocks.\n";
  SpecTable index{{"Block", "What it does"}};
  for (const BlockSpec* spec : specs) {
    index.push_back({fmt::format("[`{0}`](#{0})", spec->kind), std::string(spec->summary)});
  }
  page += markdown_table(index);
  for (const BlockSpec* spec : specs) {
    page +=
        fmt::format("\n## {}\n\n{} {}\n\n{}\n", spec->kind, spec->summary, origin_text(*spec), spec->timing);
    for (const SpecTable& table : tables_of(*spec)) page += markdown_table(table);
  }
  return page;
}

}  // namespace gfsim
