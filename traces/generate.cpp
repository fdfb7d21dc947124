#include "traces/generate.h"

#include <fmt/format.h>

#include "support/error.h"
#include "support/nearest.h"
#include "traces/kernels/kernels.h"

namespace gfsim::pto {
namespace {

struct KernelInfo {
  std::string_view name;
  void (*step)(const Recipe&, std::uint64_t, kernels::Emitter&);
  std::uint64_t (*steps)(const Recipe&) = nullptr;  // null for a random trace, which has no end of its own
  std::uint64_t rows = 0, columns = 0, depth = 0;   // defaults; 0 for a size that it does not have
};

constexpr KernelInfo kernel_table[] = {
    {"softmax", kernels::softmax_step, kernels::row_steps, 64, 256},
    {"layernorm", kernels::layernorm_step, kernels::row_steps, 256, 256},
    {"gemm", kernels::gemm_step, kernels::gemm_steps, 256, 512, 512},
    {"flash-attention", kernels::attention_step, kernels::attention_steps, 128, 1024, 128},
    {"random", kernels::mixed_step},
    {"random-dense", kernels::dense_step},
    {"random-mixed", kernels::mixed_step},
    {"random-wild", kernels::wild_step},
    {"random-scattered", kernels::scattered_step}};

const KernelInfo& kernel_called(const std::string& name) {
  std::vector<std::string_view> known;
  for (const KernelInfo& kernel : kernel_table) {
    if (kernel.name == name) return kernel;
    known.push_back(kernel.name);
  }
  throw Error(fmt::format("unknown kernel '{}'{}", name, suggestion(name, known)));
}

Recipe with_defaults(Recipe recipe, const KernelInfo& kernel) {
  const auto settle = [&](std::string_view option, std::uint64_t& size, std::uint64_t usual) {
    constexpr std::uint64_t largest = std::uint64_t{1} << 20;
    if (usual == 0 && size > 0) {
      throw Error(fmt::format("{} has no {}; --records sets the length of any trace", kernel.name, option));
    }
    if (size > largest) throw Error(fmt::format("{} must be from 1 to {}, not {}", option, largest, size));
    if (size == 0) size = usual;
  };
  settle("--rows", recipe.rows, kernel.rows);
  settle("--columns", recipe.columns, kernel.columns);
  settle("--depth", recipe.depth, kernel.depth);
  if (recipe.blocks == 0 || recipe.blocks > max_blocks) {
    throw Error(fmt::format("--blocks must be from 1 to {}, not {}", max_blocks, recipe.blocks));
  }
  if (kernel.steps == nullptr && recipe.records == 0) recipe.records = 1000;
  return recipe;
}

// The blocks take a step each in turn. They all need the same number.
void run_blocks(const KernelInfo& kernel, const Recipe& recipe, std::span<kernels::Emitter> blocks) {
  const std::uint64_t steps = kernel.steps != nullptr ? kernel.steps(recipe) : recipe.records;
  for (std::uint64_t step = 0; recipe.records > 0 ? !blocks.front().full() : step < steps; ++step) {
    for (kernels::Emitter& block : blocks) {
      block.start_run(step / steps);
      kernel.step(recipe, step % steps, block);
    }
  }
}

}  // namespace

std::vector<std::string> kernel_names() {
  std::vector<std::string> names;
  for (const KernelInfo& kernel : kernel_table) names.emplace_back(kernel.name);
  return names;
}

std::uint64_t generate_trace(const Recipe& recipe, TextSink& out) {
  const KernelInfo& kernel = kernel_called(recipe.kernel);
  const Recipe complete = with_defaults(recipe, kernel);
  const auto writer = make_writer(recipe.format, out);
  std::vector<kernels::Emitter> blocks;
  blocks.reserve(recipe.blocks);
  for (std::uint32_t block = 0; block < recipe.blocks; ++block) blocks.emplace_back(complete, *writer, block);
  const std::size_t together = recipe.interleave ? blocks.size() : 1;
  for (std::size_t first = 0; first < blocks.size(); first += together) {
    run_blocks(kernel, complete, std::span(blocks).subspan(first, together));
  }
  writer->finish();
  return blocks.front().count() * blocks.size();
}

std::string generate_trace(const Recipe& recipe) {
  StringSink sink;
  generate_trace(recipe, sink);
  return std::move(sink.text);
}

}  // namespace gfsim::pto
