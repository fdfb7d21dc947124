#!/usr/bin/env bash
# shellcheck disable=SC2154,SC2034 # variables are shared with bench/run and measure.bash
# Every command and export, on small inputs and on large ones that nothing was tuned to.

# As "name|command", to be followed by the name of a trace.
trace_commands=(
  "run|$plain"
  "run --timestamps-out|gfsim run --timestamps-out out.csv $on4"
  "run --occupancy-out|gfsim run --occupancy-out out.csv $on4"
  "run --dump-cycles|gfsim run --dump-cycles $on4"
  "run --perfetto-out|gfsim run --perfetto-out out.json $on4"
  "run --pipeview-out|gfsim run --pipeview-out out.log $on4"
  "run --report-out|gfsim run --report-out out.html $on4"
  "compare|gfsim compare $on4"
  "explain|gfsim explain $on4"
  "diff|gfsim diff --set-after vec.count=2 $on4"
  "sweep, 4 points|gfsim sweep --vary vec.count=1..4 $on4"
  "trace stats|gfsim trace stats"
  "trace convert|gfsim trace convert -o out.json --trace"
)

# Enough tags for a new address in every write.
ns_per_record() {
  local command=$2
  [[ $1 == 2M-addresses ]] && command=${command/--config/--set rename.tile_tags=16777216 --config}
  calc "1e9 * $(RUNS=$(thorough 3 1) seconds "$command $1") / $(records_in "$1")"
}

section_commands() {
  local entry inputs=(one-gemm one-attention one-24-blocks one-topk one-suite)
  need "${inputs[@]}"
  table "Real traces as they were recorded" "${inputs[@]#one-}"
  each_row "Records" "" records_in
  each_row "The floor, ms" "" milliseconds ./floor
  each_row "\`run\`, ms" "" milliseconds "$plain"

  table "The 15-record softmax" ms
  row "\`run\`" "<= 10" "$(RUNS=51 milliseconds softmax.pto "$plain")"
  row "The slowest of the other commands and exports" "" \
    "$(for entry in "${trace_commands[@]:1}"; do milliseconds softmax.pto "${entry#*|}"; done | jq -s max)"

  inputs=(isa-tests interleaved wild)
  $quick || inputs+=(layernorm 24-blocks host-pointers 2M-addresses)
  need "${inputs[@]}"
  table "Other inputs, ns a record" "${inputs[@]}"
  for entry in "floor|./floor" "${trace_commands[@]}"; do each_row "\`${entry%|*}\`" "" ns_per_record "${entry#*|}"; done
}
