#include "backends/specialized/generator.h"

#include <fmt/format.h>

#include <set>

#include "sim/kernel/block.h"

namespace gfsim {
namespace {

// Past these sizes, inlining costs more in compile time and registers than the calls that it saves.
constexpr std::size_t max_inlined_blocks = group_blocks, max_inlined_operations = 64;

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
      "    constexpr BoundNumber numbers[] = {\n";
  for (const auto& [name, value] : numbers) text += fmt::format("        {{\"{}\", {}U}},\n", name, value);
  return text + "    };\n    return bound_number(name, part, numbers);\n  }\n";
}

std::string cpp_params(const BlockNode& block) {
  std::string text;
  for (const auto& [name, value] : block.params) {
    if (const auto* expression = std::get_if<Expression>(&value)) text += cpp_evaluator(name, *expression);
    if (const auto* items = std::get_if<std::vector<std::uint64_t>>(&value)) text += cpp_list(name, *items);
  }
  return text;
}

constexpr const char* unit_template = R"(// Generated by gfsim from a frozen graph.
{includes}
namespace gfsim {{
namespace {{

{checks}{bindings}
{circuit}
}}  // namespace
}}  // namespace gfsim

extern "C" [[gnu::visibility("default")]]
gfsim::Circuit* {function}(const gfsim::Site* const* sites, std::size_t) {{
  return gfsim::make_circuit(sites);
}}
)";

constexpr const char* inlined_template = R"(struct InlinedCircuit final : Circuit {{
  explicit InlinedCircuit(const Site* const* sites) : sites(sites) {{}}

  [[gnu::flatten]] void run(Kernel& kernel, Time until) override {{
    kernel.run(until, [&](Time now, std::uint64_t due) __attribute__((flatten)) {{
      Wakes wakes{{due}};
{}      return wakes.next;
    }});
  }}

  const Block& block(std::size_t index) const override {{ return *blocks[index]; }}

  const Site* const* sites;  // only while the members are made
{}  const Block* blocks[{}] = {{{}}};
}};

Circuit* make_circuit(const Site* const* sites) {{ return new InlinedCircuit(sites); }}
)";

// `types` has each block's provider with its binding.
std::string cpp_inlined_circuit(const Graph& graph, const std::vector<std::string>& types) {
  std::string epoch, members, addresses;
  for (std::size_t i = 0; i < types.size(); ++i) {
    const BlockNode& block = graph.blocks[i];
    epoch += fmt::format(
        "      if (wakes.due >> {0} & 1 && now % {1} == 0) inline_turn(block{0}, now, wakes, {0}, {1});\n", i,
        block.period);
    members += fmt::format("  {0} block{1}{{*sites[{1}]}};  // {2}\n", types[i], i, block.path);
    addresses += fmt::format("{}&block{}", i == 0 ? "" : ", ", i);
  }
  return fmt::format(inlined_template, epoch, members, types.size(), addresses);
}

// In a large graph, blocks of one type share one copy of their code.
std::string cpp_called_circuit(const Graph& graph, const std::vector<std::string>& types) {
  std::string makers;
  for (std::size_t i = 0; i < types.size(); ++i) {
    const BlockNode& block = graph.blocks[i];
    makers += fmt::format("      make_block<{}, {}>,  // {}\n", types[i], block.period == 1, block.path);
  }
  return "Circuit* make_circuit(const Site* const* sites) {\n  static constexpr MakeBlock makers[] = {\n" +
         makers +
         "  };\n  std::vector<std::unique_ptr<PrebuiltBlock>> blocks;\n"
         "  for (const MakeBlock make : makers) blocks.push_back(make(**sites++));\n"
         "  return new CalledCircuit(std::move(blocks));\n}\n";
}

// `members_of(i)` is the body of block i's binding.
std::string cpp_unit(const Graph& graph, std::string_view function, const auto& members_of) {
  std::string includes, bindings;
  std::vector<std::string> types;
  for (const std::string& header : provider_headers(graph))
    includes += fmt::format("#include \"{}\"\n", header);
  std::map<std::string, std::size_t> distinct;  // blocks that are bound alike share their code
  for (std::size_t i = 0; i < graph.blocks.size(); ++i) {
    const BlockNode& block = graph.blocks[i];
    const auto [binding, is_new] = distinct.try_emplace(members_of(i), distinct.size());
    if (is_new) bindings += fmt::format("\nstruct Binding{} {{\n{}}};\n", binding->second, binding->first);
    types.push_back(fmt::format("providers::{}<Binding{}>", block.spec->provider, binding->second));
  }
  const std::string circuit =
      is_inlined(graph) ? cpp_inlined_circuit(graph, types) : cpp_called_circuit(graph, types);
  return fmt::format(unit_template, fmt::arg("includes", includes), fmt::arg("checks", layout_checks()),
                     fmt::arg("bindings", bindings), fmt::arg("circuit", circuit),
                     fmt::arg("function", function));
}

}  // namespace

std::string specialized_source(const Graph& graph, std::string_view function) {
  check_specializable(graph);
  const KnownNumbers known = known_numbers_of(graph, is_inlined(graph));
  return cpp_unit(graph, function,
                  [&](std::size_t i) { return cpp_numbers(known[i]) + cpp_params(graph.blocks[i]); });
}

std::string family_source(const Graph& member, const KnownNumbers& common, std::string_view function) {
  return cpp_unit(member, function, [&](std::size_t i) { return cpp_numbers(common[i]); });
}

BuildKey specialized_key(const Graph& graph, std::string_view source) {
  BuildKey key(graph);
  key.add(source).add_headers(provider_headers(graph));
  return key;
}

}  // namespace gfsim
