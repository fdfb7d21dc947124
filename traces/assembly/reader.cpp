#include "traces/assembly/reader.h"

#include <fmt/format.h>

#include "support/error.h"
#include "support/text.h"
#include "traces/assembly/run/block.h"

namespace gfsim::pto::assembly {
namespace {

struct Rehearsal {
  std::vector<std::uint64_t> records_before{0};  // each block, and the end
  std::vector<std::string> notes;
};

Rehearsal rehearse(const Program& program, const RunLimits& limits) {
  Session session{program, limits};
  Rehearsal rehearsal;
  const bool blocks_differ = std::ranges::any_of(program.kernels, &Kernel::depends_on_block);
  const std::uint32_t alike = blocks_differ ? 1 : program.blocks;
  for (std::uint32_t block = 0; block < program.blocks; ++block) {
    if (block == 0 || blocks_differ) BlockRun(session, block).run();
    rehearsal.records_before.push_back(blocks_differ ? session.records : session.records * (block + 1));
  }
  const Op& entry = *program.kernels[0].functions[program.kernels[0].entries[0].function].op;
  if (session.steps * alike > limits.steps || session.records * alike > limits.records) {
    program.fail(entry, fmt::format("{} of {} each are past the limit of {} steps or {} records",
                                    counted(alike, "block"), counted(session.steps, "step"),
                                    with_commas(limits.steps), with_commas(limits.records)));
  }
  if (session.records == 0)
    rehearsal.notes.push_back(program.source.message(
        entry.place, entry.name,
        "with this launch the program reaches no instruction, so it makes no records"));
  for (auto& [kind, text] : session.remarks) rehearsal.notes.push_back(std::move(text));
  return rehearsal;
}

// Some consecutive blocks, one after another.
class ProgramReader final : public Reader {
 public:
  ProgramReader(std::shared_ptr<const Program> program, std::shared_ptr<const Rehearsal> rehearsal,
                std::uint32_t first, std::uint32_t end)
      : program_(std::move(program)),
        rehearsal_(std::move(rehearsal)),
        first_(first),
        end_(end),
        next_block_(first),
        maker_(program_),
        session_{*program_, {~std::uint64_t{0}, ~std::uint64_t{0}}, &maker_} {}

  bool next(Batch& batch) override {
    maker_.start(batch);
    while (!(block_ && block_->run()) && next_block_ < end_) block_.emplace(session_, next_block_++);
    return !batch.records.empty();
  }

  const std::string& name() const override { return program_->source.name(); }
  Format format() const override { return Format::assembly; }
  double fraction_read() const override {
    const std::uint64_t all = rehearsal_->records_before[end_] - rehearsal_->records_before[first_];
    return all == 0 ? 1 : static_cast<double>(session_.records) / static_cast<double>(all);
  }
  std::vector<std::string> notes() const override { return rehearsal_->notes; }
  std::optional<Target> target() const override { return program_->target; }
  std::string_view program_text() const override { return program_->source.text(); }
  std::uint32_t blocks() const override { return program_->blocks; }
  std::unique_ptr<Reader> open_block(std::uint32_t block) const override {
    if (block >= blocks()) throw Error(fmt::format("{} has no block {}", name(), block));
    return std::make_unique<ProgramReader>(program_, rehearsal_, block, block + 1);
  }

 private:
  std::shared_ptr<const Program> program_;
  std::shared_ptr<const Rehearsal> rehearsal_;
  std::uint32_t first_, end_, next_block_;
  RecordMaker maker_;
  Session session_;
  std::optional<BlockRun> block_;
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
  return std::make_unique<ProgramReader>(
      program, std::make_shared<const Rehearsal>(rehearse(*program, limits)), 0, program->blocks);
}

}  // namespace gfsim::pto::assembly
