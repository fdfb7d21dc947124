#include <fmt/format.h>

#include "cli/trace/trace_input.h"
#include "support/output.h"
#include "traces/write/convert.h"

namespace gfsim::cli {
namespace {

class TraceConvert final : public Command {
 public:
  Options options() override {
    return input_.options() + Options{{"-o,--output,output", &output_, "FILE", "Where to write it"},
                                      {"--to",
                                       &to_,
                                       "FORMAT",
                                       "The format to write; default canonical from jsonl, else jsonl",
                                       false,
                                       {"jsonl", "canonical"}},
                                      {"--lossy", &lossy_, "",
                                       "Drop dependencies and issue times, though the timing may change"}};
  }

  Exit run() override {
    using pto::Format;
    Outputs outputs({input_.path(), input_.launch_file()});
    OutputFile* const file = outputs.open(output_);
    if (file == nullptr) throw Error("--output needs a file name, or - for standard output");
    const auto reader = input_.open();
    const bool canonical = to_.empty() ? reader->format() == Format::json_lines : to_ == "canonical";
    const Format format = canonical ? Format::canonical : Format::json_lines;
    const pto::Conversion conversion = pto::convert_trace(*reader, format, *file, lossy_);
    outputs.commit();
    for (const std::string& remark : conversion.notes) note(remark);
    note(
        fmt::format("converted {} records of {} to {}", conversion.records, reader->name(), name_of(format)));
    return Exit::fine;
  }

 private:
  TraceInput input_;
  std::string output_ = "-", to_;
  bool lossy_ = false;
};

const Registration<TraceConvert> trace_convert(
    {"trace convert", "Turn JSON Lines into a canonical pto-trace document or back, or a program into either",
     "gfsim trace convert softmax.pto -o softmax.json"});

}  // namespace
}  // namespace gfsim::cli
