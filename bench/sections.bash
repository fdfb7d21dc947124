#!/usr/bin/env bash
# shellcheck disable=SC2154 # `root` is set by bench/run
# The benchmarks: a function for each table.

# The last option is --trace, so that the name of a trace can follow.
on4="--config davinci4.toml --trace"
plain="gfsim run $on4"

records_in() { wc -l < "$1"; }
milliseconds() { calc "1000 * $(seconds "$2 $1")"; }
in_floors() { ratio "$2 $1" "./floor $1"; }
in_plain_runs() { ratio "$2 $1${3:-}" "$plain $1"; }
# shellcheck disable=SC2086 # a command and its options are one string
memory_of() { peak_mib $2 "$1${3:-}"; }
stage_in_floors() { jq ".$2" "$1.stages"; }

section_run() {
  local inputs=(gemm attention tiny) input
  local other="--set rob.entries=96 --set vec.count=2 --set frontend_width.width=3"
  local large="--set rob.entries=1024 --set issue_queue.entries=64" dear
  large+=$(printf ' --set %s.count=4' scalar vec cube tma)
  dear=$(gfsim config | awk -F'[][ ]+' '/^\[/ { table = $2 }
    table ~ /_cost/ && $1 ~ /latency|cycles$/ { printf " --set %s.%s=%d", table, $1, $3 * 1000 }
    table ~ /_cost/ && $1 ~ /per_cycle/ { printf " --set %s.%s=%d", table, $1, ($3 + 999) / 1000 }')

  table "\`gfsim run\`, davinci4" "${inputs[@]}"
  each_row "The floor, ms" "" milliseconds ./floor
  each_row "Whole process, ms" "" milliseconds "$plain"
  row "Whole process, floors" "<= 0.5" "$(in_floors gemm "$plain")" "$(in_floors attention "$plain")" -
  row "The same with no idle cycle" "<= 0.75" - - "$(in_floors tiny "$plain")"
  each_row "Another config with no compiler, floors" "<= 1" in_floors "gfsim run --backend prebuilt $other $on4"
  each_row "The same under \`frozen\`" "<= 1" in_floors "gfsim run --backend prebuilt --set model.semantics=frozen $other $on4"
  for input in "${inputs[@]}"; do bench_library "$root/configs/davinci4.toml" "$input" ./floor > "$input.stages"; done
  each_row "Reading alone, floors" "" stage_in_floors read
  each_row "Reading and data flow, floors" "" stage_in_floors read_and_decode
  each_row "Simulation alone, specialized, floors" "<= 0.2" stage_in_floors specialized
  each_row "Simulation alone, prebuilt, floors" "<= 0.4" stage_in_floors prebuilt
  each_row "The same in the form that runs any graph" "<= 0.4" stage_in_floors general
  each_row "With \`--timestamps-out\`, plain runs" "<= 1.5" in_plain_runs "gfsim run --timestamps-out out.csv $on4"
  each_row "A canonical document, plain runs" "<= 2" in_plain_runs "$plain" .unhashed.json
  each_row "The same with a \`content_hash\`" "<= 2" in_plain_runs "$plain" .json
  each_row "\`openssl dgst -sha256\` of that, plain runs" "" in_plain_runs "openssl dgst -sha256" .json
  each_row "A zstd trace, plain runs" "<= 2" in_plain_runs "$plain" .zst
  each_row "ROB 1024, windows of 64, 16 lanes, plain runs" "<= 2" in_plain_runs "gfsim run $large $on4"
  each_row "Prices 1,000× larger, plain runs" "<= 1.1" in_plain_runs "gfsim run $dear $on4"
  each_row "Ten times the records, plain runs" "<= 11" in_plain_runs "$plain" .x10
  each_row "Peak memory, MiB" "<= 64" memory_of "$plain"
  each_row "The same at ten times the records" "<= 64" memory_of "$plain" .x10
  each_row "And with \`--timestamps-out\`" "<= 64" memory_of "gfsim run --timestamps-out out.csv $on4" .x10
}

# Every command and export, as "name|command", to be followed by the name of a trace.
commands=(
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

section_start() {
  local entry inputs=(one-gemm one-attention one-24-blocks one-topk one-suite)
  table "Real traces as they were recorded" "${inputs[@]#one-}"
  each_row "Records" "" records_in
  each_row "The floor, ms" "" milliseconds ./floor
  each_row "\`run\`, ms" "" milliseconds "$plain"
  table "The 15-record softmax" ms
  row "\`run\`" "<= 10" "$(RUNS=51 milliseconds softmax.pto "$plain")"
  row "The slowest of the other commands and exports" "" \
    "$(for entry in "${commands[@]:1}"; do milliseconds softmax.pto "${entry#*|}"; done | jq -s max)"
}

section_explain() {
  local view
  table "On the GEMM" "plain runs"
  row "\`explain\`" "<= 10" "$(in_plain_runs gemm "gfsim explain $on4")"
  row "\`explain --what-ifs all\`" "<= 10" "$(in_plain_runs gemm "gfsim explain --what-ifs all $on4")"
  for view in report perfetto pipeview; do
    row "\`--$view-out\`" "<= 4" "$(in_plain_runs gemm "gfsim run --$view-out out.$view $on4")"
  done
}

section_sweep() {
  local sweep="gfsim sweep --vary rob.entries=16..160:16 --vary issue_queue.entries=2..20:2 --vary vec.count=1..5"
  local one two
  sweep+=" --vary tma.count=1,2 --csv-out out.csv $on4 one-gemm"
  one=$(RUNS=3 seconds "$sweep --jobs 1")
  two=$(RUNS=3 seconds "$sweep --jobs 2")
  table "A sweep of 1,000 points on one GEMM" ""
  row "A point on two cores, floors" "<= 0.25" "$(calc "$two / 1000 / ($(seconds ./floor gemm) / 20)")"
  row "Two threads over one" ">= 1.8" "$(calc "$one / $two")"
}

section_compile() {
  local other="--set rob.entries=96 $on4 softmax.pto" rtl="gfsim run --backend rtl $on4 softmax.pto" prebuilt
  once() { RUNS=1 WARMUP=0 seconds "$@"; }
  prebuilt=$(RUNS=51 seconds "gfsim run --backend prebuilt $other")
  table "Compiled back ends" ""
  row "Specializing DavinciOO, s" "<= 15" "$(once "gfsim run --backend specialized $other")"
  row "What a cache hit adds, ms" "<= 10" "$(calc "1000 * ($(RUNS=51 seconds "gfsim run --backend specialized $other") - $prebuilt)")"
  row "The first RTL build of davinci4, s" "<= 180" "$(once "$rtl")"
  row "The softmax on cached RTL, s" "<= 0.2" "$(seconds "$rtl")"
  row "The same after a price changes, s" "<= 0.2" "$(once "$rtl --set tma_cost.bandwidth_bytes_per_cycle=256")"
  row "Lockstep on one GEMM (2.8 million cycles), s" "<= 60" "$(once "gfsim compare --rtl $on4 one-gemm")"
}

model_seconds() { for _ in 1 2 3 4 5; do bench_systemc "$1" "$2" | sed -n 's/^seconds: //p'; done | jq -s 'sort | .[2]'; }
times_systemc() { calc "$(model_seconds "$1" systemc) / $(model_seconds "$1" "$2")"; }

section_systemc() {
  local inputs=(pipeline amplifier crossbar)
  table "Times faster than SystemC" "${inputs[@]}"
  each_row "Specialized" ">= 10" times_systemc specialized
  each_row "Prebuilt" "" times_systemc prebuilt
}

# Enough tags for a new address in every write.
ns_per_record() {
  local command=$2
  [[ $1 == 2M-addresses ]] && command=${command/--config/--set rename.tile_tags=16777216 --config}
  calc "1e9 * $(RUNS=3 WARMUP=0 seconds "$command $1") / $(records_in "$1")"
}

section_wide() {
  local inputs=(layernorm isa-tests 24-blocks interleaved host-pointers nested 2M-addresses) entry
  table "Other inputs, ns a record" "${inputs[@]}"
  for entry in "floor|./floor" "${commands[@]}"; do each_row "\`${entry%|*}\`" "" ns_per_record "${entry#*|}"; done
}
