#!/usr/bin/env bash
# shellcheck disable=SC2154,SC2034 # variables are shared with bench/run and measure.bash
# Users' graphs, against the same models in SystemC.

model_seconds() {
  for _ in $(seq "$(thorough 5 1)"); do bench_systemc "$1" "$2" | sed -n 's/^seconds: //p'; done | jq -s 'sort | .[length / 2 | floor]'
}
times_systemc() { calc "$(model_seconds "$1" systemc) / $(model_seconds "$1" "$2")"; }

section_systemc() {
  local inputs=(pipeline amplifier crossbar)
  build bench_systemc
  table "Times faster than SystemC" "${inputs[@]}"
  each_row "Specialized" ">= 10" times_systemc specialized
  each_row "With no compiler" ">= 5" times_systemc prebuilt
}
