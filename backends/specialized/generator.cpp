#include "backends/specialized/generator.h"

#include <fmt/format.h>

#include <set>

#include "sim/block.h"

namespace gfsim {
namespace {

// Past these sizes, inlining costs more in compile time and registers than the calls that it saves.
constexpr std::size_t max_inlined_blocks = 64, max_inlined_operations = 64;

bool is_inlined(const Graph& graph) { return graph.blocks.size() <= max_inlined_blocks; }

void check_specializable(const Graph& graph) {
  std::size_t operations = 0;
  for (const BlockNode& block : graph.blocks) {
    for (const auto& [name, value] : block.params) {
      if (const auto* expression = std::get_if<Expression>(&value)) operations += expression->nodes.size();
    }
  }
  if (graph.blocks.size() <= max_specialized_blocks && operations <= max_specialized_operations) return;
  throw Error(fmt::format(
      "{} has {} blocks and {} operations, and specialization stops at {} and {}; use the prebuilt back end",
      graph.name, graph.blocks.size(), operations, max_specialized_blocks, max_specialized_operations));
}

std::vector<std::string> provider_headers(const Graph& graph) {
  std::set<std::string> headers{"backends/specialized/prelude.h"};
  for (const BlockNode& block : graph.blocks)
    headers.insert(fmt::format("blocks/{}/provider.h", block.spec->kind));
  return {headers.begin(), headers.end()};
}

// The library works on objects that this program lays out, so the two must have been built alike.
std::string layout_checks() {
  const std::pair<const char*, std::size_t> shared[] = {{"Kernel", sizeof(Kernel)},
                                                        {"SimQueue", sizeof(SimQueue)},
                                                        {"Gauge", sizeof(Gauge)},
                                                        {"Token", sizeof(Token)},
                                                        {"TokenPool", sizeof(TokenPool)},
                                                        {"Feed", sizeof(Feed)},
                                                        {"Site", sizeof(Site)},
                                                        {"Block", sizeof(Block)},
                                                        {"Expression::Node", sizeof(Expression::Node)}};
  std::string text;
  for (const auto& [type, size] : shared) {
    text += fmt::format("static_assert(sizeof({}) == {}, GFSIM_OTHER_HEADERS);\n", type, size);
  }
  return text;
}

std::string cpp_value(const Expression::Node& node) {
  if (node.op == Op::literal) return fmt::format("{}U", node.value);
  if (node.op == Op::constant) return fmt::format("constants[{}]", node.constant);
  if (node.op == Op::field)
    return fmt::format("Field{{{}, {}}}.get(token)", node.field.offset, node.field.width);
  std::string call = fmt::format("apply(Op::{}", op_names[static_cast<std::size_t>(node.op)]);
  for (std::size_t i = 0; i < arity(node.op); ++i) call += fmt::format(", v{}", node.args[i]);
  return call + ")";
}

std::string cpp_evaluator(std::string_view param, const Expression& expression) {
  std::string text = fmt::format(
      "  {}static void evaluate(Named<\"{}\">, [[maybe_unused]] const Word* token,\n"
      "      [[maybe_unused]] const Word* constants, [[maybe_unused]] Word* results) {{\n",
      expression.nodes.size() > max_inlined_operations ? "[[gnu::noinline]] " : "", param);
  for (std::size_t i = 0; i < expression.nodes.size(); ++i) {
    text += fmt::format("    const Word v{} = {};\n", i, cpp_value(expression.nodes[i]));
  }
  for (std::size_t i = 0; i < expression.results.size(); ++i) {
    text += fmt::format("    results[{}] = v{};\n", i, expression.results[i]);
  }
  return text + "  }\n";
}

// The last 0 is there because an array cannot be empty.
std::string cpp_list(std::string_view param, const std::vector<std::uint64_t>& items) {
  std::string text;
  for (const std::uint64_t item : items) text += fmt::format("{}U, ", item);
  return fmt::format(
      "  static std::uint64_t item(Named<\"{}\">, std::size_t index) {{\n"
      "    static constexpr std::uint64_t items[] = {{{}0}};\n    return items[index];\n  }}\n",
      param, text);
}

// Freezing has made sure that every name here is one of the BlockSpec's.
std::string cpp_numbers(const ByName<std::uint64_t>& numbers) {
  std::string text =
      "  static consteval std::uint64_t number(std::string_view name, std::string_view part) {\n"
      "    return bound_number(name, part, {\n";
  for (const auto& [name, value] : numbers) text += fmt::format("        {{\"{}\", {}U}},\n", name, value);
  return text + "    });\n  }\n";
}

std::string cpp_params(const BlockNode& block) {
  std::string text;
  for (const auto& [name, value] : block.params) {
    if (const auto* expression = std::get_if<Expression>(&value)) text += cpp_evaluator(name, *expression);
    if (const auto* items = std::get_if<std::vector<std::uint64_t>>(&value)) text += cpp_list(name, *items);
  }
  return text;
}

std::string cpp_epoch(const Graph& graph) {
  const std::size_t count = graph.blocks.size();
  std::string text;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t slot = schedule_slot(i, count);
    if (i == 0 || slot != schedule_slot(i - 1, count))
      text += fmt::format("      if (wakes.due >> {} & 1) {{\n", slot);
    const Time period = graph.blocks[i].period;
    text += period == 1 ? "        " : fmt::format("        if (now % {} == 0) ", period);
    text += is_inlined(graph) ? fmt::format("inline_turn(block{}, now, wakes, {}, {});\n", i, slot, period)
                              : fmt::format("wakes |= call_turn(block{}, now);\n", i);
    if (i + 1 == count || slot != schedule_slot(i + 1, count)) text += "      }\n";
  }
  return text;
}

constexpr const char* unit_template = R"(// Generated by gfsim from a frozen graph.
{includes}
namespace gfsim {{
namespace {{

{checks}{bindings}
struct SpecializedCircuit final : Circuit {{
  explicit SpecializedCircuit(const Site* const* sites) : sites(sites) {{}}

  [[gnu::flatten]] void run(Kernel& kernel, Time until) override {{
    kernel.run(until, [&](Time now, std::uint64_t due) __attribute__((flatten)) {{
      Wakes wakes{{due}};
{epoch}      return wakes.next;
    }});
  }}

  const Block& block(std::size_t index) const override {{ return *blocks[index]; }}

  const Site* const* sites;  // only while the members are made
{members}  const Block* blocks[{count}] = {{{addresses}}};
}};

}}  // namespace
}}  // namespace gfsim

extern "C" [[gnu::visibility("default")]]
gfsim::Circuit* {function}(const gfsim::Site* const* sites, std::size_t) {{
  return new gfsim::SpecializedCircuit(sites);
}}
)";

// `members_of(i)` is the body of block i's binding.
std::string cpp_unit(const Graph& graph, std::string_view function, const auto& members_of) {
  std::string includes, bindings, members, addresses;
  for (const std::string& header : provider_headers(graph))
    includes += fmt::format("#include \"{}\"\n", header);
  std::map<std::string, std::size_t> distinct;  // blocks that are bound alike share their code
  for (std::size_t i = 0; i < graph.blocks.size(); ++i) {
    const BlockNode& block = graph.blocks[i];
    const auto [binding, is_new] = distinct.try_emplace(members_of(i), distinct.size());
    if (is_new) bindings += fmt::format("\nstruct Binding{} {{\n{}}};\n", binding->second, binding->first);
    members += fmt::format("  providers::{0}<Binding{1}> block{2}{{*sites[{2}]}};  // {3}\n",
                           block.spec->provider, binding->second, i, block.path);
    addresses += fmt::format("{}&block{}", i == 0 ? "" : ", ", i);
  }
  return fmt::format(unit_template, fmt::arg("includes", includes), fmt::arg("checks", layout_checks()),
                     fmt::arg("bindings", bindings), fmt::arg("epoch", cpp_epoch(graph)),
                     fmt::arg("members", members), fmt::arg("count", graph.blocks.size()),
                     fmt::arg("addresses", addresses), fmt::arg("function", function));
}

}  // namespace

std::string specialized_source(const Graph& graph, std::string_view function) {
  check_specializable(graph);
  const Facts facts = facts_of(graph, is_inlined(graph));
  return cpp_unit(graph, function,
                  [&](std::size_t i) { return cpp_numbers(facts[i]) + cpp_params(graph.blocks[i]); });
}

std::string family_source(const Graph& member, const Facts& common, std::string_view function) {
  return cpp_unit(member, function, [&](std::size_t i) { return cpp_numbers(common[i]); });
}

BuildKey specialized_key(const Graph& graph, std::string_view source) {
  BuildKey key(graph);
  key.add(source).add_headers(provider_headers(graph));
  return key;
}

}  // namespace gfsim
