#include "reports/streamed_run.h"

#include <atomic>
#include <future>

#include "support/parallel.h"

namespace gfsim {
namespace {

// Batches pass from one thread to another as a list that grows at its end, so reading never waits.
struct BatchLink {
  using Promise = std::promise<std::unique_ptr<BatchLink>>;
  using Future = std::future<std::unique_ptr<BatchLink>>;

  pto::Batch batch;
  double fraction_read;
  Future next;  // null at the end
};

// Passes on a copy of what it reads. The list ends when it is destroyed, after bad input too.
class CopyingReader final : public pto::Reader {
 public:
  CopyingReader(pto::Reader& source, BatchLink::Promise first) : source_(source), last_(std::move(first)) {}
  ~CopyingReader() override { last_.set_value(nullptr); }

  bool next(pto::Batch& batch) override {
    if (!source_.next(batch)) return false;
    BatchLink::Promise following;
    last_.set_value(
        std::make_unique<BatchLink>(BatchLink{batch, source_.fraction_read(), following.get_future()}));
    last_ = std::move(following);
    return true;
  }
  const std::string& name() const override { return source_.name(); }
  std::vector<std::string> notes() const override { return source_.notes(); }

 private:
  pto::Reader& source_;
  BatchLink::Promise last_;
};

class ListReader final : public pto::Reader {
 public:
  ListReader(std::string name, BatchLink::Future first) : name_(std::move(name)), next_(std::move(first)) {}
  // Freeing a long list from its head would recurse too deep.
  ~ListReader() override {
    while (next_.valid() && next_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
      if (const auto link = next_.get()) next_ = std::move(link->next);
    }
  }

  bool next(pto::Batch& batch) override {
    const std::unique_ptr<BatchLink> link = next_.valid() ? next_.get() : nullptr;
    if (!link) return false;
    batch = std::move(link->batch);
    fraction_read_ = link->fraction_read;
    next_ = std::move(link->next);
    return true;
  }
  const std::string& name() const override { return name_; }
  double fraction_read() const override { return fraction_read_; }

 private:
  std::string name_;
  BatchLink::Future next_;
  double fraction_read_ = 0;
};

// Growing by doubling would touch three times the memory, so the first core gets room for the whole trace.
struct RoomyTimeline final : davinci::RetireListener {
  void retired(std::uint32_t block, std::span<const davinci::Executed> instructions) override {
    if (timeline.cores.empty()) timeline.cores[block].reserve(expected_records);
    timeline.retired(block, instructions);
  }

  davinci::Timeline timeline;
  std::atomic<std::size_t> expected_records = 0;
};

pto::Trace load_and_pass_on(pto::Reader& source, BatchLink::Promise first) {
  CopyingReader reader(source, std::move(first));
  return pto::load_trace(reader);
}

}  // namespace

RecordedRun record_stream(const davinci::Config& config, pto::Reader& reader, davinci::RunOptions options,
                          Keep keep) {
  BatchLink::Promise first;
  ListReader copies(reader.name(), first.get_future());
  RecordedRun run;
  RoomyTimeline recorder;
  options.listeners.push_back(&recorder);
  options.on_progress = [&, earlier = options.on_progress](std::uint64_t records, double fraction) {
    recorder.expected_records = pto::expected_records(records, fraction);
    if (earlier) earlier(records, fraction);
  };
  const auto load = [&] {
    run =
        describe_run(config, std::make_shared<pto::Trace>(load_and_pass_on(reader, std::move(first))), keep);
  };
  davinci::RunResult result;
  const auto simulate = [&] { result = davinci::run(config, copies, options); };
  parallel_for(2, [&](std::size_t job) { job == 0 ? load() : simulate(); });
  result.notes.insert(result.notes.begin(), run.trace->notes.begin(), run.trace->notes.end());
  run.result = std::move(result);
  for (RecordedCore& core : run.cores) core.executed = std::move(recorder.timeline.cores[core.block]);
  return run;
}

}  // namespace gfsim
