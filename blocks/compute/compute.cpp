#include "blocks/compute/compute.h"

#include "blocks/compute/provider.h"
#include "sim/freeze/resize.h"

namespace gfsim {
namespace {

// The field that has such an element, if any.
const NamedField* field_at(const Layout& layout, std::uint64_t offset, std::uint64_t width) {
  const auto after = std::ranges::upper_bound(layout.fields(), offset, {}, &Field::offset);
  if (after == layout.fields().begin()) return nullptr;
  const NamedField& field = *std::prev(after);
  const bool is_element =
      width == field.width && offset < field.end() && (offset - field.offset) % field.stride == 0;
  return is_element ? &field : nullptr;
}

void check_compute(const BlockView& block) {
  const auto& targets = block.list("targets");
  block.require(targets.size() == 2 * block.number("function.count"),
                "give `targets` an offset and a width for each result");
  for (std::size_t i = 0; i < targets.size(); i += 2) {
    const bool nowhere = targets[i] == 0 && targets[i + 1] == 0;
    block.require(nowhere || field_at(block.layout("out"), targets[i], targets[i + 1]) != nullptr,
                  "make each of `targets` the offset and width of a field of the output");
  }
  block.require(block.number("rest") != 0 || block.layout("in") == block.layout("out"),
                "the payload changes, so nothing can be kept; set `rest` to zero");
}

// The fields that take the results may have moved.
void follow_compute(Follower& block) {
  if (!block.payloads_changed()) return;
  std::vector<std::uint64_t> targets = block.was.list("targets");
  for (std::size_t i = 0; i + 1 < targets.size(); i += 2) {
    const NamedField* old = field_at(block.was.layout("out"), targets[i], targets[i + 1]);
    if (old == nullptr) continue;
    const Field& field = block.layout("out").at(old->name);
    block.require(field.count == old->count,
                  "it sets the elements of " + old->name + ", so their number can only change in the model");
    targets[i] = field.offset + (targets[i] - old->offset) / old->stride * field.stride;
    targets[i + 1] = field.width;
  }
  block.set("targets", targets);
}

void build_compute(BlockBuilder& block) {
  block.output("out", block.payload(), block.rate(block.first().shape().rate));
}

struct Rewrite {
  explicit Rewrite(const FieldValues& values) {
    for (const auto& [place, value] : values.changes()) {
      targets.insert(targets.end(), {place.first, place.second});
      results.push_back(value);
    }
    // Verilog has no empty vectors, so a function that sets nothing has one result that goes nowhere.
    if (results.empty()) {
      targets = {0, 0};
      results.emplace_back();
    }
  }

  bool same_as(const Rewrite& other) const {
    std::vector<Var> both = results;
    both.insert(both.end(), other.results.begin(), other.results.end());
    Constants constants;
    const std::vector<std::uint32_t> nodes = Var::flatten(both, constants).results;
    const auto middle = nodes.begin() + std::ssize(results);
    return targets == other.targets && std::equal(nodes.begin(), middle, middle);
  }

  std::vector<std::uint64_t> targets;
  std::vector<Var> results;
};

}  // namespace

Wire computing::add_block(const System& system, const Wire& in, const ComputeOptions& options,
                          const std::function<FieldValues()>& evaluate) {
  BlockBuilder block = system.add(compute_spec(), options.name);
  set_function(block, evaluate);
  return block.input("in", in).set_rate(options.rate).build().one();
}

void computing::set_function(BlockBuilder& block, const std::function<FieldValues()>& evaluate) {
  try {
    const FieldValues values = evaluate();
    const Rewrite rewrite(values);
    // No compiler sees the state in a static or a global, but a second call usually does.
    if (!rewrite.same_as(Rewrite(evaluate()))) {
      throw Error("its lambda gave two different results; keep state in a table or a memory");
    }
    block.set_expression("function", rewrite.results).set("targets", rewrite.targets);
    block.set("rest", values.keeps_input() ? "kept" : "zero");
    block.set_payload(values.layout());
  } catch (const Error& error) {
    block.refuse(error.what());
  }
}

const BlockSpec& compute_spec() {
  using enum ParamKind;
  static const BlockSpec spec{
      .kind = "compute",
      .provider = "Compute",
      .summary = "A pure function of each token, which may change its payload type.",
      .timing = "Moves tokens up to the lower rate, and adds no cycle to the latency of its queues.",
      .ports = {{.name = "in", .help = "The arguments"},
                {.name = "out", .direction = Direction::out, .help = "The results"}},
      .params = {{.name = "function",
                  .kind = expression,
                  .max = max_expression_nodes,
                  .port = "in",
                  .help = "The lambda. Values are unsigned and 64 bits wide; a field keeps the low bits"},
                 {.name = "targets",
                  .kind = list,
                  .min = 0,
                  .max = max_payload_bits,
                  .help = "Set by the block: the offset and width of the field that takes each result",
                  .derived = true},
                 {.name = "rest",
                  .kind = policy,
                  .choices = {"kept", "zero"},
                  .help = "Set by the block: what the other fields hold",
                  .derived = true}},
      .check = check_compute,
      .make_prebuilt = make_usual_or_prebuilt<providers::Compute>,
      .build = build_compute,
      .follow = follow_compute};
  return spec;
}

}  // namespace gfsim
