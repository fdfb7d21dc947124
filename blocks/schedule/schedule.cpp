#include "blocks/schedule/schedule.h"

namespace gfsim {
namespace {

// A parameter that the composite hands to one of its parts.
ParamSpec handed_to(const BlockSpec& part, std::string_view param, std::string_view own_name = "") {
  ParamSpec spec = *std::ranges::find(part.params, param, &ParamSpec::name);
  if (!own_name.empty()) spec.name = own_name;
  return spec;
}

}  // namespace

const BlockSpec& schedule_spec() {
  ParamSpec reuse = handed_to(issue_spec(), "reuse");
  reuse.choices = {"generation", "cleared_on_admission"};
  static const BlockSpec spec{
      .kind = "schedule",
      .summary = "Out-of-order execution between a reorder's `allocated` and its `done`.",
      .timing =
          "A ready token goes from `in` to its engine in one epoch. One completion is broadcast in each "
          "epoch, "
          "a cycle after it left its engine, and can be popped from `done` a cycle later.",
      .ports = {{.name = "in", .help = "A reorder's `allocated`"},
                {.name = "released", .help = "The same reorder's `released`"},
                {.name = "done",
                 .direction = Direction::out,
                 .carries = "in",
                 .help = "For that reorder's `done`"}},
      .params = {handed_to(route_spec(), "by"),
                 handed_to(route_spec(), "groups"),
                 handed_to(rename_spec(), "reads"),
                 handed_to(rename_spec(), "writes"),
                 handed_to(issue_spec(), "after"),
                 handed_to(engine_spec(), "price"),
                 handed_to(rename_spec(), "tags"),
                 {.name = "rename_width", .max = max_queue_rate, .help = "Most renames in an epoch"},
                 {.name = "dispatch_width", .max = max_queue_rate, .help = "Most dispatches in an epoch"},
                 handed_to(issue_spec(), "entries", "window"),
                 {.name = "buffers",
                  .max = max_window_entries,
                  .initial = 8,
                  .help = "The size of each of a lane's three FIFOs"},
                 reuse},
      .parts = {"rename", "route", "issue", "engine", "fork"}};
  return spec;
}

}  // namespace gfsim
