#!/usr/bin/env bash
# shellcheck disable=SC2154,SC2034 # variables are shared with bench/run and measure.bash
# Programs in PTO assembly, and whole chips. A floor is that of the input's own records as JSON Lines.

silicon=$shared/data/silicon

# own_trace INPUT OPTION...: writes the file own-trace.
own_trace() { gfsim trace convert --to jsonl --trace "$@" > own-trace 2> /dev/null; }
in_own_floors() { ROUNDS=$(thorough 5 1) ratio "$1" "./floor own-trace"; }

section_programs() {
  local gemm="$silicon/gemm.pto --blocks 24 --arg n=$(thorough 7680 6144)" first_processor
  first_processor=$(taskset -cp $$ | sed 's/.*: //; s/[-,].*//')
  # shellcheck disable=SC2086 # an input and its options are one string
  own_trace $gemm
  table "A 24-block GEMM program on davinci4" ""
  row "Records" "" "$(records_in own-trace)"
  row "Whole process, floors" "<= 0.2" "$(in_own_floors "$plain $gemm")"
  row "Two threads over one" ">= 1.8" "$(ratio "taskset -c $first_processor $plain $gemm" "$plain $gemm")"
  rm own-trace
}
