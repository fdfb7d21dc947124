#!/usr/bin/env bash
# shellcheck disable=SC2154,SC2034,SC2086 # variables are shared with bench/run, and an input is several words
# What running a program costs, beside reading its records.

# These take a program and its launch options, as one string.
over_own_trace() {
  gfsim trace convert --trace $1 -o own-trace 2> /dev/null
  ratio "$plain $1" "$plain own-trace"
  rm own-trace
}

# The time of each public program over the softmax's, as the median of them all.
median_public_program() {
  local file rest options
  while IFS=, read -r file _ rest; do
    # Options with commas in them are quoted.
    if [[ $rest == \"* ]]; then options=${rest#\"} options=${options%%\"*}; else options=${rest%%,*}; fi
    ROUNDS=$(thorough 7 1) ratio "$plain $shared/data/assembly/$file $options" "$plain softmax.pto"
  done < <(grep "^[^,]*,$1" "$shared/data/assembly/index.csv" | grep -v '^file,') | jq -s 'sort | .[length / 2 | floor]'
}

section_assembly() {
  local inputs=("gemm.pto --arg n=6144 --blocks 4" "attention.pto --arg n=8192" "layernorm.pto --arg n=131072"
    "$shared/data/assembly/measured-fa_fused.pto --blocks 24 --arg arg11=32 --arg arg12=0 --data arg0=1500 --data arg5=300 --fill 1")
  table "Programs on davinci4" GEMM Attention Layernorm "PyPTO attention"
  each_row "Records" "" own_records
  each_row "Time over that of its own JSON Lines" "<= 1" over_own_trace

  inputs=("gemm.pto --arg n=13824 --blocks 24" "attention.pto --arg n=37888 --blocks 24" "layernorm.pto --arg n=2621440 --blocks 24")
  table "Programs of ten million records" GEMM Attention Layernorm
  each_row "Records" ">= 10000000" own_records
  each_row "Peak memory, MiB" "< 64" memory_of "$plain"

  table "The public programs" ""
  row "Median time over the softmax's, of all 200" "<= 2" "$(median_public_program '')"
  row "The same, of the kernels of real models" "<= 2" "$(median_public_program model)"
}
