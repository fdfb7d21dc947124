#include "tests/oracle/rtl/parts.h"

#include "blocks/catalog.h"

namespace gfsim::test {
namespace {

using Untyped = Stream<Layout>;
using Shapes = std::initializer_list<QueueShape>;

constexpr QueueShape prompt(std::uint64_t rate) { return {.depth = rate, .latency = 0, .rate = rate}; }
constexpr QueueShape roomy(std::uint64_t rate) { return {.depth = rate + 2, .rate = rate}; }
constexpr QueueShape refilled(std::uint64_t rate) { return {.depth = rate, .rate = rate, .refill = true}; }

struct FieldShape {
  const char* name;
  std::uint64_t width, count = 1;
};

Layout layout_with(std::initializer_list<FieldShape> fields) {
  Layout layout("Job");
  layout.add("id", 11);
  for (const auto& [name, width, count] : fields) layout.add(name, width, count);
  return layout;
}

// Fills a list with up to `most` values from 1 to `top`. What follows its end is noise.
void fill_list(Stimulus& in, const Field& list, Word* token, Word most, Word top) {
  const Word length = in.below(most + 1);
  for (Word i = 0; i < std::min<Word>(length + 1, list.count); ++i)
    list.set(token, i < length ? 1 + in.below(top) : 0, i);
}

class PartsBuilder {
 public:
  explicit PartsBuilder(std::vector<Part>& parts) : parts_(parts) {}

  void queues() {
    const Layout wide = layout_with({{"a", 64}, {"b", 7, 3}}), narrow = layout_with({});
    for (const QueueShape& shape : Shapes{{1, 0, 1},
                                          {1, 1, 1},
                                          {1, 1, 1, true},
                                          {5, 0, 3},
                                          {7, 1, 4},
                                          {3, 1, 3, true},
                                          {2, 2, 1},
                                          {11, 4, 3},
                                          {6, 9, 2, true}}) {
      const System part = begin("queue", [](Stimulus& in) { in.offer("in"); }, shape.depth == 6 ? 2 : 1);
      sink(part, feed(part, "in", shape.rate == 3 ? wide : narrow, shape), "out");
    }
  }

  void sources() {
    for (const std::uint64_t rate : {1, 3}) {
      const System part = begin("source", [](Stimulus& in) {
        in.offer("in", [&](const Layout& layout, Word* token) {
          layout.at("at").set(token, in.below(in.now() + 12));
        });
        if (in.below(4) == 0) in.offer("holder");
      });
      const Stream<Hold> hold(feed(part, "holder", Hold(), rate == 1 ? roomy(2) : prompt(1)), Hold());
      const auto out =
          source(part, layout_with({{"at", 13}}), {.name = "in", .not_before = "at", .hold = hold});
      sink(part, out.via(roomy(rate)), "out");
    }
  }

  void fork_of(std::size_t outputs, QueueShape in_shape, QueueShape out_shape) {
    const System part = begin("fork", [](Stimulus& in) { in.offer("in"); });
    drain(part, fork(part, feed(part, "in", layout_with({}), in_shape), {.outputs = outputs}), out_shape);
  }

  void route_of(const std::vector<std::uint64_t>& groups, std::uint64_t width, QueueShape in_shape,
                QueueShape out_shape, const std::string& policy) {
    const System part = begin("route", [count = groups.size()](Stimulus& in) {
      in.offer("in",
               [&](const Layout& layout, Word* token) { layout.at("kind").set(token, in.below(count)); });
    });
    const Untyped in = feed(part, "in", layout_with({{"kind", 2}}), in_shape);
    drain(part, route(part, in, {.by = "kind", .groups = groups, .width = width, .policy = policy}),
          out_shape);
  }

  // Each output leads through a lane of its own back to `done`.
  void route_until_done() {
    const System part = begin("route", [](Stimulus& in) { in.offer("in", in.counting("id")); });
    const Layout layout = layout_with({{"cost", 3}});
    const auto done = feedback(part, layout);
    const auto lanes = route(part, feed(part, "in", layout, roomy(2)),
                             {.outputs = 3, .policy = "least_loaded", .done = done, .id = "id"});
    const auto copies = fork(part, engine(part, lanes, {.price = Var::field("cost")}));
    done.connect(copies[0]);
    sink(part, copies[1]);
  }

  void keyed_reorder_of(std::uint64_t entries, std::uint64_t key_bits, Word start, QueueShape in_shape,
                        QueueShape out_shape) {
    const System part = begin("reorder", [=](Stimulus& in) {
      in.offer("in", [&](const Layout& layout, Word* token) {
        layout.at("key").set(token, start + (in.count++ ^ (std::bit_floor(entries) - 1)));
      });
    });
    const Untyped in = feed(part, "in", layout_with({{"key", key_bits}}), in_shape);
    sink(part,
         reorder(part, in, {.by = "key", .entries = entries, .width = 2, .start = start}).via(out_shape));
  }

  void schedule_of(std::uint64_t entries, std::uint64_t key_bits, QueueShape in_shape, QueueShape out_shape) {
    const System part = begin("schedule", [](Stimulus& in) {
      in.offer("in", [&](const Layout& layout, Word* token) {
        const Word back = in.below(std::min<Word>(in.count, 5) + 1);
        layout.at("waits_for").set(token, back == 0 ? ~Word{0} : in.count - back);
        layout.at("key").set(token, in.count++);
      });
    });
    const Untyped in =
        feed(part, "in", layout_with({{"key", key_bits}, {"waits_for", key_bits}, {"unit", 1}}), in_shape);
    sink(part, schedule(part, in,
                        {.by = "key",
                         .waits_for = "waits_for",
                         .resource = "unit",
                         .price = in["id"] % 4,
                         .entries = entries,
                         .resources = 2})
                   .via(out_shape));
  }

  // Semaphores, whose signals come whenever they like.
  void credit_of(std::uint64_t credits, QueueShape in_shape, QueueShape out_shape) {
    const System part = begin("credit", [](Stimulus& in) {
      in.offer("in");
      in.offer("signals");
    });
    const Layout layout = layout_with({{"key", 2}, {"count", 2}});
    const Untyped in = feed(part, "in", layout, in_shape), signals = feed(part, "signals", layout, prompt(2));
    sink(part, credit(part, in, signals,
                      {.credits = credits,
                       .amount = "count",
                       .cost = "count",
                       .keys = 4,
                       .key = "key",
                       .return_key = "key",
                       .surplus = "kept"})
                   .via(out_shape));
  }

  void table_of(std::uint64_t entries, std::uint64_t ways, const std::string& update,
                const std::string& allocate) {
    const System part = begin("table", [](Stimulus& in) {
      in.offer("in");
      in.offer("writes", {}, 1);
    });
    const Layout layout = layout_with({{"key", ways == 0 ? 2U : 4U}, {"value", 9}, {"hit", 1}});
    const Untyped in = feed(part, "in", layout, roomy(3)), writes = feed(part, "writes", layout, prompt(2));
    sink(part, table(part, in, writes,
                     {"", entries, "key", "value", "key", "value", update, "id", ways, "hit", allocate}));
  }

  void memory_of(std::size_t ports, QueueShape in_shape, MemoryOptions<Layout> options) {
    const System part = begin("memory", [=](Stimulus& in) {
      for (std::size_t port = 0; port < ports; ++port) in.offer("in" + std::to_string(port), {}, 1);
    });
    options.words = 8;
    options.address = "address", options.write = "write", options.data = "data";
    drain(part,
          memory(part,
                 feeds(part, "in", ports, layout_with({{"address", 3}, {"write", 1}, {"data", 8}}), in_shape),
                 options),
          roomy(2));
  }

  void engine_of(std::size_t lanes, QueueShape in_shape, QueueShape out_shape, const EngineOptions& options,
                 Time period = 1) {
    const System part = begin(
        "engine",
        [lanes](Stimulus& in) {
          const auto shorten = [&](const Layout& layout, Word* token) {
            layout.at("b").set(token, layout.at("b").get(token) >> in.below(64) >> in.below(8));
          };
          for (std::size_t lane = 0; lane < lanes; ++lane) in.offer("in" + std::to_string(lane), shorten, 2);
        },
        period);
    const auto inputs = feeds(part, "in", lanes, layout_with({{"a", 64}, {"b", 64}}), in_shape);
    sink(part, engine(part, inputs, options).via(out_shape), "out");
  }

  void reorder_of(std::uint64_t entries, std::uint64_t width, QueueShape in_shape, QueueShape out_shape,
                  std::uint64_t done_rate, bool optional_ports, const char* retire = "runs",
                  std::optional<std::uint64_t> retire_width = {}) {
    const System part = begin("reorder", [entries](Stimulus& in) {
      if (in.below(entries + 15) > 14) in.offer("in");
      const auto complete_any = [&](const Layout&, Word* token) {
        std::swap(in.arrived[in.below(in.arrived.size())], in.arrived.back());
        std::ranges::copy(in.arrived.back(), token);
        in.arrived.pop_back();
      };
      in.offer("done", complete_any, std::min<Word>(in.arrived.size(), 4));
    });
    const Layout layout = layout_with({{"fault", 1}, {"filler", 50}});
    const auto done = feedback(part, layout);
    const auto hold = optional_ports ? std::optional(feedback<Hold>(part)) : std::nullopt;
    const auto rob = add_reorder<Layout, Layout>(part, feed(part, "in", layout, in_shape), done,
                                                 {.entries = entries,
                                                  .alloc_width = width,
                                                  .fault = optional_ports ? "fault" : "",
                                                  .with_released = optional_ports,
                                                  .hold = hold,
                                                  .width = retire_width},
                                                 retire);
    done.connect(feed(part, "done", rob.allocated.layout(), prompt(done_rate)));
    sink(part, rob.allocated.via(out_shape), "out");
    sink(part, rob.retired.via(optional_ports ? prompt(1) : roomy(2)));
    if (rob.released) sink(part, *rob.released);
    if (hold) sink(part, *hold);
  }

  void rename_of(std::uint64_t tags, std::uint64_t entries, std::uint64_t writes, QueueShape in_shape,
                 QueueShape out_shape, bool generations, std::uint64_t bytes = 0) {
    const System part = begin("rename", [=](Stimulus& in) {
      const Word keys = tags > writes ? tags - writes : 1;
      in.offer("in", [&](const Layout& layout, Word* token) {
        fill_list(in, layout.at("reads"), token, 3, tags);
        // A single tag can be written only once.
        fill_list(in, layout.at("writes"), token, tags > 1 || in.now() > 1500 ? writes : 0, keys);
      });
      in.offer(
          "released",
          [&](const Layout& layout, Word* token) {
            const Word count = in.below(in.arrived.size() + 1);
            layout.at("count").set(token, count);
            in.arrived.resize(in.arrived.size() - count);
          },
          2);
    });
    const Layout layout =
        layout_with({{"reads", tag_bits(tags), 3}, {"writes", tag_bits(tags), writes}, {"sizes", 4, writes}});
    const RetiredRun run(entries);
    const Stream<RetiredRun> released(feed(part, "released", run, prompt(generations ? 1 : 2)), run);
    const auto out =
        rename<Layout>(part, feed(part, "in", layout, in_shape), released,
                       {tags, "reads", "writes", generations, "", bytes == 0 ? "" : "sizes", bytes + 1});
    sink(part, out.via(out_shape), "out");
  }

  void issue_of(std::size_t lanes, std::size_t wakeups, QueueShape in_shape, QueueShape out_shape,
                const IssueOptions<Layout>& options) {
    const System part = begin("issue", [=](Stimulus& in) {
      for (std::size_t lane = 0; lane < lanes; ++lane) in.offer("in" + std::to_string(lane), {}, 2);
      for (std::size_t port = 0; port < wakeups; ++port) in.offer("wakeup" + std::to_string(port), {}, 2);
    });
    const Layout layout = layout_with({{"needs", 3, 2}, {"provides", 3, 3}, {"after", 1, 3}, {"ticket", 4}});
    const auto inputs = feeds(part, "in", lanes, layout, in_shape);
    drain(part, issue(part, inputs, feeds(part, "wakeup", wakeups, layout, prompt(in_shape.rate)), options),
          out_shape);
  }

  System system{"parts"};

 private:
  System begin(const std::string& kind, std::function<void(Stimulus&)> stimulate, Time period = 1) {
    const auto number = std::ranges::count(parts_, kind, &Part::kind);
    parts_.push_back({kind, kind + std::to_string(number), std::move(stimulate)});
    return system.scope(parts_.back().scope).clock(period);
  }

  static Untyped feed(const System& part, const std::string& name, const Layout& layout, QueueShape shape) {
    return source(part, layout, {.name = name}).via(shape);
  }

  static Streams<Layout> feeds(const System& part, const std::string& name, std::size_t count,
                               const Layout& layout, QueueShape shape) {
    Streams<Layout> streams;
    while (streams.size() < count)
      streams.push_back(feed(part, name + std::to_string(streams.size()), layout, shape));
    return streams;
  }

  static void drain(const System& part, const Streams<Layout>& streams, QueueShape shape) {
    for (const Untyped& stream : streams) sink(part, stream.via(shape));
  }

  std::vector<Part>& parts_;
};

// Every bit of every operation's result has a say in it.
Var price_of_every_operation() {
  const Var a = Var::field("a"), b = Var::field("b");
  const Var mixed = (a + b) ^ (a * b) ^ (b - a);
  const Var parts =
      a / b + a % b + (a << b) + (a >> b) + (a & b) + (a | Var::constant("salt", 0x1234'5678'9abc'def0));
  return select(a < mixed, parts, parts + mixed + (b == 0)) % 11;
}

}  // namespace

PartsGraph::PartsGraph() {
  PartsBuilder build(parts);
  build.queues();
  build.sources();

  build.fork_of(1, prompt(1), prompt(1));
  build.fork_of(3, roomy(3), roomy(2));
  build.fork_of(2, prompt(2), refilled(3));

  build.route_of({1}, 1, prompt(1), refilled(1), "rotating");
  build.route_of({3, 1, 2}, 3, roomy(4), prompt(1), "rotating");
  build.route_of({1, 2}, 8, prompt(5), roomy(2), "round_robin");
  build.route_of({3, 2}, 3, prompt(3), {.depth = 5, .rate = 2, .refill = true}, "least_loaded");
  build.route_until_done();

  const Var id = Var::field("id");
  build.engine_of(1, prompt(1), refilled(1), {.price = id % 3});
  build.engine_of(3, roomy(2), roomy(2), {.price = price_of_every_operation()});
  build.engine_of(2, prompt(1), prompt(3), {.price = 2}, 3);
  build.engine_of(2, prompt(1), roomy(2), {.price = id % 3, .latency = id % 7, .in_flight = 3}, 2);
  build.engine_of(1, roomy(2), prompt(1),
                  {.price = id % 5, .latency = id % 2 * 9, .lanes = 3, .in_flight = 8});

  build.schedule_of(1, 20, prompt(1), refilled(1));
  build.schedule_of(6, 4, roomy(3), prompt(2));
  build.credit_of(0, prompt(1), refilled(1));
  build.credit_of(2, roomy(3), roomy(2));
  build.table_of(4, 0, "add", "always");
  build.table_of(6, 2, "max", "always");
  build.table_of(5, 5, "none", "reads");
  build.table_of(4, 1, "write", "writes");
  build.memory_of(1, roomy(3), {.banks = 4, .init = 77, .answer = "old"});
  build.memory_of(3, prompt(1), {.banks = 3, .latency = 3, .bank_cycles = 2, .result = "id"});

  build.reorder_of(1, 1, prompt(1), prompt(1), 1, true);
  build.reorder_of(5, 2, roomy(3), refilled(1), 2, true);
  build.reorder_of(8, 1, prompt(2), roomy(3), 1, false);
  build.reorder_of(70, 4, prompt(4), prompt(3), 3, true);
  build.reorder_of(9, 2, prompt(2), roomy(2), 3, true, "runs", 2);
  build.reorder_of(9, 2, prompt(2), roomy(2), 3, false, "tokens");
  build.reorder_of(3, 1, prompt(2), roomy(2), 2, true, "tokens", 1);
  build.keyed_reorder_of(1, 64, ~Word{0} - 5, prompt(1), refilled(1));
  build.keyed_reorder_of(5, 2, 3, roomy(3), roomy(3));

  build.rename_of(1, 1, 1, prompt(1), prompt(1), true);
  build.rename_of(7, 5, 2, roomy(3), refilled(2), true);
  build.rename_of(45, 12, 3, prompt(3), roomy(4), false);
  build.rename_of(7, 5, 2, roomy(3), roomy(2), true, 104);

  build.issue_of(1, 0, prompt(1), prompt(1), {.entries = 1});
  build.issue_of(1, 1, prompt(1), refilled(1), {.entries = 4, .needs = "needs", .provides = "provides"});
  build.issue_of(2, 1, roomy(3), prompt(2),
                 {.entries = 5,
                  .staging = 3,
                  .needs = "needs",
                  .provides = "provides",
                  .reuse = "generation",
                  .after = "after"});
  build.issue_of(3, 2, prompt(1), roomy(3),
                 {.entries = 3,
                  .staging = 2,
                  .needs = "needs",
                  .provides = "provides",
                  .reuse = "cleared_on_admission"});
  build.issue_of(3, 1, roomy(2), roomy(2),
                 {.entries = 3, .needs = "needs", .provides = "provides", .reuse = "generation", .width = 3});
  build.issue_of(2, 1, prompt(2), roomy(2),
                 {.entries = 4,
                  .staging = 2,
                  .needs = "needs",
                  .provides = "provides",
                  .reuse = "generation",
                  .policy = "in_order"});
  graph = build.system.freeze();
}

Stimulus::Stimulus(Bench& bench, std::string scope, std::uint64_t seed)
    : machine_(bench.machine()), scope_(std::move(scope) + "."), random_(seed) {
  const Graph& graph = machine_.graph();
  for (const std::size_t block : graph.blocks_with(Role::sink)) {
    if (!graph.blocks[block].path.starts_with(scope_)) continue;
    const std::size_t queue = graph.blocks[block].ports.at("in").front();
    const bool is_out = graph.blocks[block].path == scope_ + "out";
    machine_.watch(queue, Transfer::pop,
                   [this, is_out, index = sinks_.size(), words = graph.layout_of(queue).words()](
                       Time, const Word* token) {
                     ++taken_[index];
                     if (is_out) arrived.emplace_back(token, token + words);
                   });
    sinks_.push_back(block);
    taken_.push_back(0);
  }
}

// Spells of flood, trickle and blockage drive every buffer both full and empty.
void Stimulus::begin_tick(Time now) {
  now_ = now;
  if (now % 50 == 0) {
    load_ = 1 + below(8);
    room_ = below(9);
  }
  for (const std::size_t sink : sinks_) machine_.drain(sink).allow(below(8) < room_ ? 1 + below(4) : 0);
}

void Stimulus::offer(const std::string& source, const std::function<void(const Layout&, Word*)>& shape,
                     Word most) {
  const Graph& graph = machine_.graph();
  const std::size_t block = graph.find_block(scope_ + source);
  const Layout& layout = BlockView(graph, graph.blocks[block]).layout("out");
  if (below(8) >= load_ || machine_.feed(block).backlog.size() > 8) return;
  for (Word count = below(most + 1); count > 0; --count) {
    Word* token = machine_.feed(block).append();
    for (const NamedField& field : layout.fields()) {
      for (std::size_t i = 0; i < field.count; ++i) field.set(token, random_(), i);
    }
    if (shape) shape(layout, token);
  }
}

}  // namespace gfsim::test
