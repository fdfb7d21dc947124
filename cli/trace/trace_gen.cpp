#include <fmt/format.h>

#include "cli/command.h"
#include "support/error.h"
#include "support/output.h"
#include "traces/generate.h"

namespace gfsim::cli {
namespace {

class TraceGen final : public Command {
 public:
  Options options() override {
    std::string kernels;
    for (const std::string& name : pto::kernel_names()) kernels += (kernels.empty() ? "" : ", ") + name;
    return {{"kernel", &recipe_.kernel, "KERNEL", "One of " + kernels, true},
            {"-o,--output", &output_, "FILE", "Where to write the trace"},
            {"--rows", &recipe_.rows, "N", "Rows of each block's matrix; for attention, queries"},
            {"--columns,--cols", &recipe_.columns, "N", "Its columns; for attention, keys"},
            {"--depth", &recipe_.depth, "N", "A GEMM's inner dimension, or the size of an attention head"},
            {"--records", &recipe_.records, "N", "Exactly N records a block; a kernel repeats on fresh data"},
            {"--blocks", &recipe_.blocks, "N", "Blocks (cores), each with work of the given size; default 1"},
            {"--interleave", &recipe_.interleave, "", "Let the blocks take turns in the file"},
            {"--seed", &recipe_.seed, "N", "Chooses a random trace; default 1"},
            {"--addresses",
             &addresses_,
             "DIALECT",
             "How on-chip tiles are addressed",
             false,
             {"offsets", "tile-types", "host-pointers"}},
            {"--format", &format_, "FORMAT", "The format to write", false, {"jsonl", "canonical"}}};
  }

  Exit run() override {
    for (const std::uint64_t size : {recipe_.rows, recipe_.columns, recipe_.depth, recipe_.records}) {
      if (size == 0) throw Error("--rows, --columns, --depth and --records must be at least 1");
    }
    for (std::uint64_t* size : {&recipe_.rows, &recipe_.columns, &recipe_.depth, &recipe_.records}) {
      if (*size == not_given) *size = 0;
    }
    if (addresses_ == "tile-types") recipe_.dialect = pto::Dialect::tile_types;
    if (addresses_ == "host-pointers") recipe_.dialect = pto::Dialect::host_pointers;
    if (format_ == "canonical") recipe_.format = pto::Format::canonical;
    OutputFile file(output_);
    const std::uint64_t records = pto::generate_trace(recipe_, file);
    file.commit();
    if (output_ != "-") note(fmt::format("wrote {} records to {}", records, output_));
    return Exit::fine;
  }

 private:
  static constexpr std::uint64_t not_given = UINT64_MAX;
  pto::Recipe recipe_{.rows = not_given, .columns = not_given, .depth = not_given, .records = not_given};
  std::string output_ = "-", addresses_ = "offsets", format_ = "jsonl";
};

const Registration<TraceGen> trace_gen(
    {"trace gen", "Write the trace of a kernel, or a seeded random one",
     "gfsim trace gen gemm --rows 512 --depth 1024 --blocks 4 -o gemm.pto"});

}  // namespace
}  // namespace gfsim::cli
