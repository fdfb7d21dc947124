#!/usr/bin/env bash
# shellcheck disable=SC2154,SC2034 # variables are shared with bench/run and measure.bash
# The back ends that compile a graph first.

once() { RUNS=1 seconds "$@"; }

section_compile() {
  local other="--set rob.entries=96 $on4 softmax.pto" rtl="gfsim run --backend rtl $on4 softmax.pto" prebuilt
  need one-gemm
  table "Compiled back ends" ""
  row "Specializing DavinciOO, s" "<= 15" "$(once "gfsim run --backend specialized $other")"
  prebuilt=$(RUNS=51 seconds "gfsim run --backend prebuilt $other")
  row "What a cache hit adds, ms" "<= 10" "$(calc "1000 * ($(RUNS=51 seconds "gfsim run --backend specialized $other") - $prebuilt)")"
  row "The first RTL build of davinci4, s" "<= 180" "$(once "$rtl")"
  row "The softmax on cached RTL, s" "<= 0.2" "$(seconds "$rtl")"
  row "The same after a price changes, s" "<= 0.2" "$(once "$rtl --set tma_cost.bandwidth_bytes_per_cycle=256")"
  row "One pass of lockstep on a GEMM of 2.8 million cycles, s" "<= 4.7" "$(once "gfsim compare --rtl --rtl-passes 1 $on4 one-gemm")"
}
