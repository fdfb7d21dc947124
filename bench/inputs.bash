#!/usr/bin/env bash
# The benchmarks' traces, made in the current folder unless they are newer than this file.

repeat_file() { for _ in $(seq "$2"); do cat "$1"; done; }

make_inputs() {
  local traces=$1/data/traces input
  [[ inputs-made -nt ${BASH_SOURCE[0]} ]] && return
  c++ -O2 -std=c++20 -DSIMDJSON_THREADS_ENABLED=1 "$1/parse_floor.cpp" -lsimdjson -o floor

  zstd -dc "$traces/gemm_1536x6144x1024.pto.trace.zst" > one-gemm
  zstd -dc "$traces/flash_attn_128x1024.pto.trace.zst" > one-attention
  zstd -dc "$traces/flash_attn_3072x1024_24blocks.pto.trace.zst" > one-24-blocks
  zstd -dc "$traces/topk_400x1024_4blocks.pto.trace.zst" > one-topk
  repeat_file one-gemm 20 > gemm
  repeat_file one-attention 600 > attention
  gfsim trace gen random-dense --records 100000 -o tiny 2> /dev/null
  for input in gemm attention tiny; do
    gfsim trace convert $input -o $input.json &> /dev/null
    sed '1s/"records"/"metadata":{},&/; $s/.*/]}/' $input.json > $input.unhashed.json
    zstd -qf $input
    repeat_file $input 10 > $input.x10
  done

  # Inputs that nothing was tuned to, of about 300,000 records each unless they say otherwise.
  zstd -dc "$traces"/st_*.zst > one-suite
  repeat_file one-suite $((300000 / $(wc -l < one-suite) + 1)) > isa-tests
  {
    gfsim trace gen layernorm --records 300000 -o layernorm
    gfsim trace gen flash-attention --blocks 24 --records 12500 -o 24-blocks
    gfsim trace gen gemm --blocks 24 --records 12500 --interleave -o interleaved
    gfsim trace gen flash-attention --records 300000 --addresses host-pointers -o host-pointers
    gfsim trace gen random-wild --records 300000 -o nested
    gfsim trace gen random-scattered --records 2000000 -o 2M-addresses
  } 2> /dev/null
  touch inputs-made
}
