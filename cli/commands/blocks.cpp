#include "cli/command.h"
#include "reports/block_pages.h"
#include "support/error.h"
#include "support/output.h"

namespace gfsim::cli {
namespace {

class BlocksCommand final : public Command {
 public:
  Options options() override {
    return {{"name", &name_, "BLOCK", "Show one block in full, in place of the list"},
            {"--json", &json_, "", "Print a list of objects, with ports, parameters and timing"},
            {"--markdown", &markdown_, "", "Print the manual's page"}};
  }

  Exit run() override {
    if (json_ && markdown_) throw Error("give --json or --markdown, not both");
    const BlockSpecs specs = name_.empty() ? public_blocks() : BlockSpecs{&block_named(name_)};
    if (json_ || markdown_) {
      print(json_ ? blocks_json(specs) : blocks_markdown(specs));
    } else {
      print(name_.empty() ? block_list_text(specs) + "\n`gfsim blocks NAME` shows one in full.\n"
                          : block_text(*specs.front()));
    }
    return Exit::fine;
  }

 private:
  std::string name_;
  bool json_ = false, markdown_ = false;
};

const Registration<BlocksCommand> blocks_command(
    {.name = "blocks",
     .summary = "Describe the blocks that topologies are made of",
     .example = "gfsim blocks crossbar"});

}  // namespace
}  // namespace gfsim::cli
