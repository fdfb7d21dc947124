#include "backends/rtl/emit.h"

#include "cli/machine_options.h"
#include "support/output.h"
#include "support/text.h"

namespace gfsim::cli {
namespace {

class EmitVerilogCommand final : public Command {
 public:
  Options options() override {
    return machine_.options() +
           Options{{"-o,--output", &folder_, "DIR", "The folder to write; it is made if need be", true},
                   {"--rtl-dir", &rtl_dir_, "DIR", "Take these modules in place of the shipped ones"},
                   {"--force", &force_, "", "Replace modules in the folder even if they were edited"}};
  }

  Exit run() override {
    const FrozenGraph graph = machine_.load().elaborate();
    const rtl::Design design = rtl::generate(*graph, rtl_dir_);
    rtl::emit(*graph, design, folder_, force_);
    print(machine_.heading() + "wrote " + counted(design.files.size(), "source file") + " to " + folder_ +
          "; the file list is files.f and the top is " + rtl::Design::top + "\n");
    return Exit::fine;
  }

 private:
  MachineOptions machine_;
  std::string folder_, rtl_dir_;
  bool force_ = false;
};

const Registration<EmitVerilogCommand> emit_verilog_command(
    {"emit verilog", "Write a machine as a self-contained folder of SystemVerilog",
     "gfsim emit verilog --config davinci4.toml -o rtl"});

}  // namespace
}  // namespace gfsim::cli
