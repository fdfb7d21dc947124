#include "traces/split_cores.h"

#include <fmt/format.h>

#include <unordered_map>

#include "support/error.h"

namespace gfsim::pto {
namespace {

class CoreSplitter final : public Reader {
 public:
  explicit CoreSplitter(std::unique_ptr<Reader> source) : source_(std::move(source)) {}

  bool next(Batch& batch) override { return source_->next(batch) && renumber(batch); }
  const std::string& name() const override { return source_->name(); }
  Format format() const override { return source_->format(); }
  double fraction_read() const override { return source_->fraction_read(); }
  std::vector<std::string> notes() const override { return source_->notes(); }
  std::optional<Target> target() const override { return source_->target(); }
  std::string_view program_text() const override { return source_->program_text(); }

 private:
  struct Block {
    RestartDetector ids;
    std::uint32_t core = 0;
  };

  bool renumber(Batch& batch) {
    for (Record& record : batch.records) {
      const auto [entry, is_new] = blocks_.try_emplace(record.block);
      Block& block = entry->second;
      if (block.ids.restarts_at(record.sequence) || is_new) block.core = new_core(record);
      record.block = block.core;
    }
    return true;
  }

  std::uint32_t new_core(const Record& record) {
    if (cores_ == max_blocks)
      throw Error(name(), record.line,
                  fmt::format("--split-cores gives more than the limit of {} cores", max_blocks));
    return cores_++;
  }

  std::unique_ptr<Reader> source_;
  std::unordered_map<std::uint32_t, Block> blocks_;
  std::uint32_t cores_ = 0;
};

}  // namespace

std::unique_ptr<Reader> split_cores(std::unique_ptr<Reader> reader) {
  return std::make_unique<CoreSplitter>(std::move(reader));
}

}  // namespace gfsim::pto
