#include "traces/assembly/reader.h"

#include <fmt/format.h>

#include <mutex>

#include "support/error.h"
#include "support/text.h"
#include "traces/assembly/run/block.h"

namespace gfsim::pto::assembly {
namespace {

// What the readers of one program share. A run that is past a limit must be refused before its records fill
// a disk, so it is rehearsed if a sketch puts it near one, or if it outgrows its sketch. So is a short run,
// for which that costs nothing.
class SharedRun {
 public:
  SharedRun(std::shared_ptr<const Program> ready, const RunLimits& most)
      : program(std::move(ready)), limits(most) {
    constexpr double few_steps = 20'000;
    const bool is_far_from_limits = sketch() && 2 * estimate_.steps < static_cast<double>(limits.steps) &&
                                    2 * estimate_.records < static_cast<double>(limits.records);
    if (is_far_from_limits && estimate_.steps > few_steps && estimate_.records > 0) return;
    estimate_ = rehearse();
  }

  const Work& estimate() const { return estimate_; }

  // Takes in what a reader's session has come to.
  void follow(const Session& session, std::uint64_t new_steps) {
    const std::lock_guard lock(mutex_);
    steps_read_ += new_steps;
    if (!is_rehearsed_ && static_cast<double>(steps_read_) > 2 * estimate_.steps + margin_steps) rehearse();
    keep_remarks(session);
  }

  std::vector<std::string> notes() const {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> texts;
    for (const auto& [kind, remark] : remarks_) texts.push_back(remark.second);
    if (estimate_.records == 0) {
      texts.push_back(program->source.message(
          entry().place, entry().name,
          "with this launch the program reaches no instruction, so it makes no records"));
    }
    return texts;
  }

  const std::shared_ptr<const Program> program;
  const RunLimits limits;

 private:
  static constexpr std::uint64_t margin_steps = 1'000'000;

  const Op& entry() const {
    const Kernel& first = program->kernels[0];
    return *first.functions[first.entries[0].function].op;
  }

  // False if the sketch goes wrong, which the run itself may not.
  bool sketch() {
    Session session{.program = *program, .limits = limits, .is_sketch = true};
    try {
      BlockRun(session, 0).run();
    } catch (const Error&) {
      return false;
    }
    estimate_ = {session.work().steps * program->blocks, session.work().records * program->blocks};
    return true;
  }

  // Runs without making records, which finds every fault and is much faster than what consumes them.
  Work rehearse() {
    Session session{*program, limits};
    const bool blocks_differ = std::ranges::any_of(program->kernels, &Kernel::depends_on_block);
    const std::uint32_t alike = blocks_differ ? 1 : program->blocks;
    for (std::uint32_t block = 0; block < program->blocks; block += alike) BlockRun(session, block).run();
    if (session.steps * alike > limits.steps || session.records * alike > limits.records) {
      program->fail(entry(), fmt::format("{} of {} each are past the limit of {} steps or {} records",
                                         counted(alike, "block"), counted(session.steps, "step"),
                                         with_commas(limits.steps), with_commas(limits.records)));
    }
    is_rehearsed_ = true;
    keep_remarks(session);
    return {session.work().steps * alike, session.work().records * alike};
  }

  // Of each kind the lowest block's is kept, in whatever order the blocks are read.
  void keep_remarks(const Session& session) {
    for (const auto& [kind, remark] : session.remarks) {
      const auto [kept, is_new] = remarks_.try_emplace(kind, remark);
      if (remark.first < kept->second.first) kept->second = remark;
    }
  }

  Work estimate_;
  mutable std::mutex mutex_;  // guards all below
  std::uint64_t steps_read_ = 0;
  bool is_rehearsed_ = false;
  Remarks remarks_;
};

// Some consecutive blocks, one after another.
class ProgramReader final : public Reader {
 public:
  ProgramReader(std::shared_ptr<SharedRun> run, std::uint32_t first, std::uint32_t count)
      : run_(std::move(run)),
        count_(count),
        next_block_(first),
        end_(first + count),
        maker_(run_->program),
        session_{*run_->program, run_->limits, &maker_} {}

  bool next(Batch& batch) override {
    const std::uint64_t steps_before = session_.steps;
    maker_.start(batch);
    while (!(block_ && block_->run()) && next_block_ < end_) block_.emplace(session_, next_block_++);
    run_->follow(session_, session_.steps - steps_before);
    has_ended_ = !maker_.is_full();
    return !batch.records.empty();
  }

  const std::string& name() const override { return session_.program.source.name(); }
  Format format() const override { return Format::assembly; }
  double fraction_read() const override {
    const double expected = run_->estimate().records * count_ / blocks(), made = session_.work().records;
    return has_ended_ ? 1 : made / std::max(expected, made + 1);
  }
  std::vector<std::string> notes() const override { return run_->notes(); }
  std::optional<Target> target() const override { return session_.program.target; }
  std::string_view program_text() const override { return session_.program.source.text(); }
  std::uint32_t blocks() const override { return session_.program.blocks; }
  std::unique_ptr<Reader> open_block(std::uint32_t block) const override {
    if (block >= blocks()) throw Error(fmt::format("{} has no block {}", name(), block));
    return std::make_unique<ProgramReader>(run_, block, 1);
  }

 private:
  std::shared_ptr<SharedRun> run_;
  std::uint32_t count_, next_block_, end_;
  RecordMaker maker_;
  Session session_;
  std::optional<BlockRun> block_;
  bool has_ended_ = false;
};

}  // namespace

bool looks_like_program(std::string_view head) {
  const auto has = [&](std::string_view part) { return head.find(part) != head.npos; };
  const bool starts_with_comment = head.starts_with("//");
  if (starts_with_comment && has("\"opcode\"")) return false;
  return starts_with_comment || head.starts_with("module") || head.starts_with("#loc") || has("func.func") ||
         has("!pto.") || (has("pto.") && (has("ins(") || has("outs(") || has("%")));
}

std::unique_ptr<Reader> open_program(std::string text, std::string name, const Launch& launch,
                                     const RunLimits& limits) {
  if (text.size() > max_program_bytes)
    throw Error(fmt::format("{}: a program may have at most {} MiB", name, max_program_bytes >> 20));
  const auto program = std::make_shared<const Program>(std::move(text), std::move(name), launch);
  return std::make_unique<ProgramReader>(std::make_shared<SharedRun>(program, limits), 0, program->blocks);
}

}  // namespace gfsim::pto::assembly
