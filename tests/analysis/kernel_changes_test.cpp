// A what-if on the kernel is held to the kernel as its author would rewrite it.
#include "analysis/explain.h"
#include "tests/topologies/ascend/kernels.h"

namespace gfsim::test::ascend {
namespace {

Time cycles_if(const Kernel& kernel, std::string_view opcode, std::string_view change) {
  const analysis::RecordedRun run =
      analysis::record(small_chip(), *pto::open_trace_text(kernel.text, "kernel"));
  analysis::Explanation explanation = analysis::explain(run);
  analysis::add_what_ifs(explanation, run, prebuilt);
  const auto found = std::ranges::find_if(explanation.kernel_what_ifs, [&](const analysis::WhatIf& what_if) {
    return what_if.description.starts_with(opcode) && what_if.description.ends_with(change);
  });
  REQUIRE(found != explanation.kernel_what_ifs.end());
  return found->cycles;
}

}  // namespace

TEST_CASE("a doubled buffer gains what double buffering does") {
  const bool flagged = GENERATE(false, true);
  const Kernel single = streaming_add(1, 16, 1, flagged);
  const Time doubled = Timed(streaming_add(1, 16, 2, flagged)).result.cycles;
  CHECK(doubled < Timed(single).result.cycles * 3 / 4);
  // The rewritten kernel has one flag fewer.
  CHECK(static_cast<double>(cycles_if(single, "TLOAD", "has its buffer doubled")) ==
        Approx(static_cast<double>(doubled)).margin(2));
}

TEST_CASE("a flag that hands over data is not taken for a free buffer") {
  Kernel kernel;
  for (int i = 0; i < 8; ++i)
    kernel.store(vec(1), global(0)).order("MTE3", "MTE2").load(global(0), vec(0)).order("MTE2", "MTE3");
  CHECK(cycles_if(kernel, "TLOAD", "has its buffer doubled") == Timed(kernel).result.cycles);
}

TEST_CASE("loads that always hit take the time of a warm L2, and free work takes none") {
  const Kernel kernel = streaming_add(1, 16, 1, true);
  CHECK(cycles_if(kernel, "TLOAD", "always hits L2") ==
        Timed(kernel, small_chip({"l2.start=warm"})).result.cycles);
  // An add takes 88 cycles, and a record that does nothing takes one.
  CHECK(cycles_if(kernel, "TADD", "is free") == Timed(kernel).result.cycles - 16 * Time{87});
}

}  // namespace gfsim::test::ascend
