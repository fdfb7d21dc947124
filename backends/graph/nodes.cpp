#include "backends/graph/nodes.h"

#include <fmt/format.h>

#include <functional>

#include "backends/graph/file.h"
#include "blocks/catalog.h"

namespace gfsim::graph_file {
namespace {

using pto::FieldError;
using pto::Fields;
using pto::Json;

template <class Read>
auto list_of(std::size_t max_size, Read read) {
  return [=](Json json) {
    std::vector<std::decay_t<decltype(read(json))>> items;
    pto::for_each_item(pto::as_list(json, max_size),
                       [&](Json item, std::size_t) { items.push_back(read(item)); });
    return items;
  };
}

// The item that `name_of` calls `name`.
template <class Items, class NameOf>
auto find_named(const Items& items, NameOf name_of, std::string_view what, std::string_view name) {
  const auto found = std::ranges::find(items, name, name_of);
  if (found != items.end()) return found;
  if (items.empty())
    throw FieldError(fmt::format("there is no {} {}, nor any other", what, pto::excerpt(name)));
  std::vector<std::string_view> known;
  known.reserve(items.size());
  for (const auto& item : items) known.push_back(std::invoke(name_of, item));
  pto::refuse_name(what, name, known);
}

bool as_flag(Json json) {
  if (!json.is_bool()) pto::refuse_value(json, "true or false");
  return json.get_bool().value_unsafe();
}

std::uint32_t as_node_number(Json json) {
  return static_cast<std::uint32_t>(pto::as_whole(json, max_expression_nodes));
}

Expression::Node as_operation(Json json) {
  const std::vector<Json> items = list_of(4, std::identity())(json);
  if (items.empty()) pto::refuse_value(json, "[operation, operands...]");
  const auto op = static_cast<Op>(find_named(op_names, std::identity(), "operation", as_name(items[0])) -
                                  op_names.begin());
  const bool has_name = op == Op::constant || op == Op::field,
             has_value = op == Op::literal || op == Op::field;
  const std::size_t operands = std::size_t{has_name} + std::size_t{has_value} + arity(op);
  if (items.size() != 1 + operands)
    pto::refuse_value(json, "an operation with " + counted(operands, "operand"));
  Expression::Node node{.op = op};
  if (has_name) node.name = as_name(items[1]);
  if (has_value) node.value = as_word(items.back());
  for (std::size_t i = 0; i < arity(op); ++i) node.args[i] = as_node_number(items[1 + i]);
  return node;
}

Expression as_expression(Json json) {
  static constexpr std::string_view keys[] = {"nodes", "results"};
  const Fields fields(json, keys, nullptr);
  return {fields.get(0, list_of(max_expression_nodes, as_operation)),
          fields.get(1, list_of(max_expression_nodes, as_node_number))};
}

ParamValue as_param(Json json, ParamKind kind) {
  switch (kind) {
    case ParamKind::policy:
    case ParamKind::field:
      return as_name(json);
    case ParamKind::list:
      return list_of(SIZE_MAX, as_word)(json);
    case ParamKind::expression:
      return as_expression(json);
    default:
      return as_word(json);
  }
}

const BlockSpec* as_kind(Json json) {
  static const std::vector<const BlockSpec*> specs = catalog();
  return *find_named(specs, &BlockSpec::kind, "kind of block", as_name(json));
}

void add_field(Layout& layout, Json json) {
  enum : std::size_t { name, width, count, offset, is_signed };
  static constexpr std::string_view keys[] = {"name", "width", "count", "offset", "signed"};
  const Fields fields(json, keys, nullptr);
  Field placed;
  try {
    placed = layout.add(fields.get(name, as_name), fields.get(width, as_word),
                        fields.has(count) ? fields.get(count, as_word) : 1,
                        fields.has(is_signed) && fields.get(is_signed, as_flag));
  } catch (const Error& error) {
    throw FieldError(error.what());
  }
  if (fields.has(offset) && fields.get(offset, as_word) != placed.offset) {
    throw FieldError(fmt::format("offset: the fields before it put it at bit {}; write that, or leave it out",
                                 placed.offset));
  }
}

}  // namespace

std::string as_name(Json json) { return as_short_name(pto::as_text(json)); }

Word as_word(Json json) { return pto::as_whole(json, UINT64_MAX); }

Range as_range(Json json) {
  const std::vector<Word> ends = list_of(2, as_word)(json);
  if (ends.size() != 2 || ends[0] > ends[1]) pto::refuse_value(json, "[least, most]");
  return {ends[0], ends[1]};
}

Layout as_layout(Json json) {
  static constexpr std::string_view keys[] = {"name", "fields"};
  const Fields fields(json, keys, nullptr);
  Layout layout(fields.get(0, as_name));
  fields.get(1, [&](Json list) {
    pto::for_each_item(pto::as_list(list, max_layout_fields),
                       [&](Json item, std::size_t) { add_field(layout, item); });
  });
  return layout;
}

QueueNode as_queue(Json json, std::size_t layouts) {
  enum : std::size_t { name, layout, depth, latency, rate, refill, period };
  static constexpr std::string_view keys[] = {"name", "layout", "depth", "latency",
                                              "rate", "refill", "period"};
  const Fields fields(json, keys, nullptr);
  return {.name = fields.get(name, as_name),
          .layout = fields.get(layout, pto::whole_up_to(layouts - 1)),
          .shape = {fields.get(depth, as_word), fields.get(latency, as_word), fields.get(rate, as_word),
                    fields.has(refill) && fields.get(refill, as_flag)},
          .period = fields.has(period) ? fields.get(period, as_word) : 1};
}

BlockNode as_block(Json json, const ByName<std::size_t>& queues) {
  enum : std::size_t { path, kind, version, period, ports, params, config_keys };
  static constexpr std::string_view keys[] = {"path",  "kind",   "version",    "period",
                                              "ports", "params", "config_keys"};
  const Fields fields(json, keys, nullptr);
  BlockNode block{.path = fields.get(path, as_name), .spec = fields.get(kind, as_kind)};
  const BlockSpec& spec = *block.spec;
  if (const Word saved = fields.get(version, as_word); saved != spec.version) {
    throw FieldError(
        fmt::format("version: this gfsim has version {} of {}, not {}; save the graph again with it",
                    spec.version, spec.kind, saved));
  }
  if (fields.has(period)) block.period = fields.get(period, as_word);

  const auto members = [&](std::size_t key, auto visit) {
    if (fields.has(key)) fields.get(key, [&](Json object) { for_each_member(object, visit); });
  };
  const auto param_named = [&](const std::string& name) {
    return find_named(spec.params, &ParamSpec::name, "parameter", name);
  };
  const auto as_queue_number = [&](Json item) {
    const std::string name = as_name(item);
    if (const auto found = queues.find(name); found != queues.end()) return found->second;
    return find_named(queues, &ByName<std::size_t>::value_type::first, "queue", name)->second;
  };
  members(ports, [&](const std::string& group, Json list) {
    find_named(spec.ports, &PortSpec::name, "port group", group);
    block.ports[group] = list_of(max_ports, as_queue_number)(list);
  });
  for (const ParamSpec& param : spec.params) {
    if (!param.unsaved.empty()) block.params[std::string(param.name)] = std::string(param.unsaved);
  }
  members(params, [&](const std::string& name, Json value) {
    block.params[name] = as_param(value, param_named(name)->kind);
  });
  members(config_keys, [&](const std::string& name, Json key) {
    block.config_keys[std::string(param_named(name)->name)] = as_name(key);
  });
  return block;
}

}  // namespace gfsim::graph_file
