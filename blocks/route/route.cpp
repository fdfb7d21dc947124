#include "blocks/route/route.h"

#include <numeric>

#include "blocks/route/provider.h"

namespace gfsim {
namespace {

void check_route(const BlockView& block) {
  const auto& groups = block.list("groups");
  block.require(std::accumulate(groups.begin(), groups.end(), std::uint64_t{0}) == block.queues("out").size(),
                "make the sizes in `groups` add up to the number of outputs");
  block.require(block.field("by").count != 0 || groups.size() == 1,
                "choose a field for 'by', or put all the outputs in one group");
  const Field id = block.field("id");
  block.require((id.count != 0) == (block.number("done.count") != 0) && id.width <= 16,
                "give `done` and `id` together, with an id of up to 16 bits");
}

// With no `groups`, `by` picks an output. With neither, the policy picks among all.
void build_route(BlockBuilder& block) {
  std::vector<std::uint64_t> groups = block.list("groups");
  const std::uint64_t listed = std::accumulate(groups.begin(), groups.end(), std::uint64_t{0});
  const std::size_t outputs = block.count("out", groups.empty() ? 2 : listed);
  if (groups.empty()) block.text("by").empty() ? groups.assign(1, outputs) : groups.assign(outputs, 1);
  block.set("groups", groups).outputs_like_input("out", outputs);
}

}  // namespace

const BlockSpec& route_spec() {
  static constexpr BoundNumber usual[] = {{"done.count", 0}, {"policy", 0}};
  using enum ParamKind;
  static const BlockSpec spec{
      .kind = "route",
      .provider = "Route",
      .summary =
          "Sends each token, in order, to the group of outputs that a field selects, and to one output of "
          "it.",
      .timing =
          "First takes the tokens on `done`. Then, up to `width` times, the head goes to the output of its "
          "group "
          "that the policy picks; if none has room within its rate, the head waits. A token that names no "
          "group "
          "is an error.",
      .ports =
          {{.name = "in", .help = "The tokens"},
           {.name = "done", .min = 0, .carries = "in", .help = "Tokens that no longer load their output"},
           {.name = "out",
            .direction = Direction::out,
            .max = max_ports,
            .carries = "in",
            .help = "Group after group",
            .reads_levels =
                [](const BlockView& block) {
                  return block.text("policy") == "least_loaded" && block.queues("done").empty();
                }}},
      .params =
          {{.name = "by",
            .kind = field,
            .min = 0,
            .port = "in",
            .help = "The number of the group, if there are several",
            .generated_max = [](const BlockView& block) { return block.number("groups.count") - 1; }},
           {.name = "groups", .kind = list, .max = max_ports, .help = "How many outputs each group has"},
           {.name = "width",
            .max = max_queue_rate,
            .initial = max_queue_rate,
            .help = "Most moves in an epoch"},
           {.name = "policy",
            .kind = policy,
            .choices = {"round_robin", "least_loaded", "rotating"},
            .help = "Within a group: the next output that has room; of those, the one with the fewest tokens "
                    "in its "
                    "queue or, with `done`, not yet done; or the next one, at the cost of the epoch if it is "
                    "full",
            .unsaved = "rotating"},
           {.name = "id",
            .kind = field,
            .min = 0,
            .port = "in",
            .help = "Tells apart the tokens that are not yet done"}},
      .check = check_route,
      .make_prebuilt = make_usual_or_prebuilt<providers::Route, usual>,
      .storage_bytes = [](const BlockView& block) { return Word{2} << block.number("id.width"); },
      .build = build_route};
  return spec;
}

}  // namespace gfsim
