#!/usr/bin/env bash
# shellcheck disable=SC2154,SC2034 # variables are shared with bench/run and measure.bash
# Many runs of one trace.

section_sweep() {
  local sweep="gfsim sweep --vary rob.entries=16..160:16 --vary issue_queue.entries=2..20:2 --vary vec.count=1..5"
  local one two
  need gemm one-gemm
  sweep+=" --vary tma.count=1,2 --csv-out out.csv $on4 one-gemm"
  one=$(RUNS=$(thorough 3 1) seconds "$sweep --jobs 1")
  two=$(RUNS=$(thorough 3 1) seconds "$sweep --jobs 2")
  table "A sweep of 1,000 points on one GEMM" ""
  row "A point on two cores, floors" "<= 0.25" "$(calc "$two / 1000 / ($(seconds ./floor gemm) / 20)")"
  row "Two threads over one" ">= 1.8" "$(calc "$one / $two")"
}
