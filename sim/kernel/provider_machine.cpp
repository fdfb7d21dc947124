#include "sim/kernel/provider_machine.h"

#include <deque>
#include <utility>

namespace gfsim {
namespace {

class ProviderMachine final : public Machine {
 public:
  ProviderMachine(FrozenGraph graph, MakeCircuit make_circuit, Stepping stepping)
      : Machine(std::move(graph)),
        stepping_(stepping),
        constants_(graph_->constant_values()),
        kernel_(graph_->blocks.size()) {
    const std::vector<Wiring> wirings = wirings_of(*graph_);
    for (const QueueNode& queue : graph_->queues) {
      queues_.emplace_back(wirings[queues_.size()], kernel_, queue.producer, queue.consumer);
    }
    std::vector<const Site*> sites;
    sites.reserve(graph_->blocks.size());
    for (std::size_t block = 0; block < graph_->blocks.size(); ++block) {
      sites.push_back(&sites_.emplace_back(*this, block));
    }
    circuit_.reset(make_circuit(sites.data(), sites.size()));
    kernel_.wake_all();
    if (stepping == Stepping::every_epoch) check_rates();
  }

  Status run(Time until) override {
    if (starved()) return Status::needs_input;
    notice_boundary();
    if (stepping_ == Stepping::on_events) circuit_->run(kernel_, until);
    while (!starved() && kernel_.next_event() != never && stepping_ == Stepping::every_epoch &&
           kernel_.time() < until) {
      kernel_.wake_all();
      circuit_->run(kernel_, kernel_.time() + 1);
    }
    if (starved()) return Status::needs_input;
    if (until != never) kernel_.idle_until(until);
    return kernel_.next_event() == never ? resting_status() : Status::paused;
  }

  Time next_event() override {
    notice_boundary();
    return kernel_.next_event();
  }

  Time active_until() const override {
    Time end = 0;
    for (const SimQueue& queue : queues_) end = std::max(end, queue.active_until());
    return end;
  }

  std::size_t tokens_in(std::size_t queue) const override { return queues_[queue].size(); }
  std::vector<Word> contents(std::size_t block) const override { return circuit_->block(block).contents(); }
  void tap(std::size_t queue, Transfer transfer, Tap& tap) override { queues_[queue].tap(transfer, tap); }
  void restart_clock() override { kernel_ = Kernel(graph_->blocks.size()); }
  void reopen(std::size_t source) override {
    Machine::reopen(source);
    kernel_.interrupt();
  }
  void note_waits(std::size_t block, WaitNotes& notes) override { circuit_->block(block).notes = &notes; }

 private:
  class MachineSite final : public Site {
   public:
    MachineSite(ProviderMachine& machine, std::size_t block)
        : machine_(machine), block_(block), view_(*machine.graph_, machine.graph_->blocks[block]) {
      kernel = &machine.kernel_;
      tokens = &machine.tokens_;
      slot = block;
      period = view_.node.period;
    }

    std::uint64_t number(std::string_view name) const override { return view_.number(name); }
    Word constant(std::string_view param) const override { return view_.constant(param); }
    std::span<const std::uint64_t> list(std::string_view param) const override { return view_.list(param); }
    const Expression& expression(std::string_view param) const override { return view_.expression(param); }
    const Word* graph_constants() const override { return machine_.constants_.data(); }
    Feed& feed() const override { return machine_.feed(block_); }
    Drain& drain() const override { return machine_.drain(block_); }
    const std::string& path() const override { return view_.node.path; }
    std::unique_ptr<PrebuiltBlock> make_prebuilt() const override {
      return view_.node.spec->make_prebuilt(*this);
    }

    bool has_plain_queues() const override {
      const auto is_plain = [&](std::size_t index) {
        const QueueNode& queue = view_.graph.queues[index];
        return queue.shape.rate == 1 && queue.period == 1 && !queue.shape.refill;
      };
      return std::ranges::all_of(view_.node.ports, [&](const auto& group) {
        return group.second.size() <= 64 && std::ranges::all_of(group.second, is_plain);
      });
    }

    std::vector<SimQueue*> queues(std::string_view group) const override {
      std::vector<SimQueue*> found;
      for (const std::size_t queue : view_.queues(group)) found.push_back(&machine_.queues_[queue]);
      return found;
    }

    void borrow(std::string_view group, SimQueue::End* ends) const override {
      const bool pops =
          std::ranges::find(view_.node.spec->ports, group, &PortSpec::name)->direction == Direction::in;
      for (SimQueue* queue : queues(group)) queue->lend(pops ? Transfer::pop : Transfer::push, *ends++);
    }

    std::vector<Field> fields(std::string_view group, std::size_t port) const override {
      const auto& named = view_.layout(group, port).fields();
      return {named.begin(), named.end()};
    }

    Gauge* gauges(std::string_view name) const override {
      const std::vector<GaugeNode>& all = view_.graph.gauges;
      for (std::size_t index = view_.node.first_gauge; index < all.size() && all[index].block == block_;
           ++index) {
        if (all[index].spec->name == name) return &machine_.gauge(index);
      }
      return nullptr;
    }

   private:
    ProviderMachine& machine_;
    std::size_t block_;
    BlockView view_;
  };

  void notice_boundary() {
    const auto wake_if_changed = [&](std::size_t block, bool& changed) {
      if (!std::exchange(changed, false)) return;
      const Time now = kernel_.time(), period = graph_->blocks[block].period;
      kernel_.wake_at(now, (now + period - 1) / period * period, block);
    };
    for (auto& [source, feed] : feeds_) wake_if_changed(source, feed.changed);
    for (auto& [sink, drain] : drains_) wake_if_changed(sink, drain.changed);
  }

  void check_rates() {
    for (std::size_t q = 0; q < queues_.size(); ++q) {
      for (const Transfer transfer : {Transfer::push, Transfer::pop}) {
        watch(q, transfer,
              [&queue = graph_->queues[q], epoch = never, count = Word{0}](Time now, const Word*) mutable {
                count = std::exchange(epoch, now) == now ? count + 1 : 1;
                if (count > queue.shape.rate || now % queue.period != 0) {
                  throw std::logic_error("a provider broke the rate or the clock of queue " + queue.name);
                }
              });
      }
    }
  }

  Stepping stepping_;
  std::vector<Word> constants_;
  Kernel kernel_;
  std::deque<SimQueue> queues_;
  std::deque<MachineSite> sites_;
  std::unique_ptr<Circuit> circuit_;
};

}  // namespace

std::vector<Wiring> wirings_of(const Graph& graph) {
  std::vector<Wiring> wirings;
  for (const QueueNode& queue : graph.queues) {
    const bool in_one_group = queue.producer / group_blocks == queue.consumer / group_blocks;
    const auto bit_if = [&](bool woken, std::size_t block) {
      return woken && in_one_group ? bit_in_group(block) : 0;
    };
    const Time latency = queue.shape.latency * queue.period, refill = queue.shape.refill ? 0 : queue.period;
    wirings.push_back({latency, refill, bit_if(latency == 0, queue.consumer),
                       bit_if(latency == 1, queue.consumer), bit_if(refill == 0, queue.producer),
                       bit_if(refill == 1, queue.producer), queue.shape.depth, queue.shape.rate, queue.period,
                       0});
  }
  for (const BlockNode& block : graph.blocks) {
    for (const PortSpec& port : block.spec->ports) {
      if (!port.marked) continue;
      for (const std::size_t queue : BlockView(graph, block).queues(port.name)) wirings[queue].marks_lane = 1;
    }
  }
  return wirings;
}

std::unique_ptr<Machine> make_model(FrozenGraph graph, MakeCircuit make_circuit, Stepping stepping) {
  return std::make_unique<ProviderMachine>(std::move(graph), make_circuit, stepping);
}

}  // namespace gfsim
