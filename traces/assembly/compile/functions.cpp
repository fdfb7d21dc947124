#include "traces/assembly/compile/functions.h"

#include <set>

#include "support/error.h"
#include "support/nearest.h"

namespace gfsim::pto::assembly {
namespace {

void survey(const Region& region, Definition& definition) {
  Mentions& mentions = definition.mentions;
  for (const Op& op : region.ops) {
    if (op.is_call()) definition.calls.push_back(&op);
    if (op.name == "pto.reserve_buffer") definition.buffers[op.attribute_text("name")] = &op;
    const std::string_view split = op.attribute_text("split");
    mentions.add({.cube = op.name == "pto.section.cube",
                  .vector = op.name == "pto.section.vector",
                  .subblock = op.name.starts_with("pto.get_subblock_"),
                  .split = !split.empty() && split != "0",
                  .queue = op.name.ends_with("_pipe")});
    for (const Region& inner : op.regions) survey(inner, definition);
  }
}

bool asks_for_a5(const Op& module) {
  const std::string_view device = module.attribute_text("pto.device-spec");
  return module.attribute_text("pto.target_arch") == "a5" || device.starts_with("Ascend950") ||
         device.starts_with("Ascend910_95");
}

}  // namespace

void Mentions::add(const Mentions& more) {
  cube |= more.cube;
  vector |= more.vector;
  subblock |= more.subblock;
  split |= more.split;
  queue |= more.queue;
}

Code launch_value_named(std::string_view parameter) {
  if (parameter == "%__pypto_spmd_block_idx") return Code::block_index;
  if (parameter == "%__pypto_spmd_block_num") return Code::block_count;
  return parameter == "%__pypto_spmd_subblock_idx" ? Code::subblock_index : Code::constant;
}

Functions::Functions(const Program& program) : program_(program) {
  collect(program.syntax.ops, nullptr, CoreKind::none);
  if (definitions_.empty()) {
    const std::vector<Op>& ops = program.syntax.ops;
    program.source.fail(ops.empty() ? program.source.text().data() : ops[0].place, "",
                        "the program has no func.func with a body, so there is nothing to run");
  }
}

void Functions::collect(const std::vector<Op>& ops, const Op* module, CoreKind kind) {
  for (const Op& op : ops) {
    if (op.is_quoted || (!op.is_module() && op.name != "func.func"))
      program_.fail(op, "only module and func.func may stand outside a function");
    if (op.is_module()) {
      if (asks_for_a5(op)) target_ = Target::a5;
      collect(op.regions[0].ops, &op, kind_of(op, kind));
    } else if (!op.regions.empty()) {
      if (!in_module_.try_emplace({module, op.symbol()}, definitions_.size()).second)
        program_.fail(op, "there is already a function " + in_quotes(op.symbol()));
      first_named_.try_emplace(op.symbol(), definitions_.size());
      Definition& definition = definitions_.emplace_back();
      definition.op = &op;
      definition.module = module;
      definition.kind = kind_of(op, kind);
      definition.mentions = {.cube = definition.kind == CoreKind::cube,
                             .vector = definition.kind == CoreKind::vector};
      for (const Parameter& parameter : op.regions[0].parameters)
        definition.mentions.subblock |= launch_value_named(parameter.name.text) == Code::subblock_index;
      survey(op.regions[0], definition);
    }
  }
}

CoreKind Functions::kind_of(const Op& op, CoreKind inherited) const {
  const std::string_view kind = op.attribute_text("pto.kernel_kind");
  if (kind.empty()) return inherited;
  if (kind != "cube" && kind != "vector")
    program_.fail(op, "pto.kernel_kind must be cube or vector, not " + in_quotes(kind));
  return kind == "cube" ? CoreKind::cube : CoreKind::vector;
}

std::optional<std::size_t> Functions::find(std::string_view name, std::size_t from) const {
  if (const auto near = in_module_.find({definitions_[from].module, name}); near != in_module_.end())
    return near->second;
  const auto far = first_named_.find(name);
  return far == first_named_.end() ? std::nullopt : std::optional(far->second);
}

std::vector<std::size_t> Functions::entries(const std::vector<std::string>& names) const {
  for (const std::string& name : names) {
    if (first_named_.contains(name)) continue;
    std::vector<std::string_view> known;
    known.reserve(first_named_.size());
    for (const auto& [defined, function] : first_named_) known.push_back(defined);
    throw Error(program_.source.name() + " has no function " + in_quotes(name) + suggestion(name, known));
  }
  std::vector<bool> is_called(definitions_.size());
  for (std::size_t function = 0; function < definitions_.size(); ++function) {
    for (const Op* call : definitions_[function].calls) {
      if (const auto callee = find(call->symbol(), function)) is_called[*callee] = true;
    }
  }
  std::vector<std::size_t> chosen;
  for (std::size_t function = 0; function < definitions_.size(); ++function) {
    if (names.empty() ? !is_called[function]
                      : std::ranges::count(names, definitions_[function].op->symbol()) > 0)
      chosen.push_back(function);
  }
  if (chosen.empty())
    program_.fail(*definitions_[0].op,
                  "every function is called by some function; name the entry with --func");
  return chosen;
}

std::vector<std::size_t> Functions::reached_from(const std::vector<std::size_t>& roots) const {
  std::set<std::size_t> reached(roots.begin(), roots.end());
  for (std::vector<std::size_t> pending = roots; !pending.empty();) {
    const std::size_t caller = pending.back();
    pending.pop_back();
    for (const Op* call : definitions_[caller].calls) {
      const auto callee = find(call->symbol(), caller);
      if (callee && reached.insert(*callee).second) pending.push_back(*callee);
    }
  }
  return {reached.begin(), reached.end()};
}

Mentions Functions::mentions_from(const std::vector<std::size_t>& roots) const {
  Mentions mentions;
  for (const std::size_t function : reached_from(roots)) mentions.add(definitions_[function].mentions);
  return mentions;
}

}  // namespace gfsim::pto::assembly
