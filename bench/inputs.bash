#!/usr/bin/env bash
# shellcheck disable=SC2154 # `shared` is set by bench/run
# The benchmarks' inputs.

# need NAME...: makes these files in the current folder, unless they are newer than this one.
need() {
  local name
  for name in "$@"; do
    [[ $name -nt ${BASH_SOURCE[0]} ]] && continue
    write_input "$name" > "$name.part" 2> "$name.log" || { cat "$name.log" >&2; return 1; }
    [[ $name != floor ]] || chmod +x floor.part
    mv "$name.part" "$name"
    rm "$name.log"
  done
}

repeat_input() {
  need "$1"
  for _ in $(seq "$2"); do cat "$1"; done
}

write_input() {
  local traces=$shared/data/traces base=${1%.*}
  [[ $base == "$1" ]] || need "$base"
  case $1 in
    floor) c++ -O2 -std=c++20 -DSIMDJSON_THREADS_ENABLED=1 "$shared/parse_floor.cpp" -lsimdjson -o floor.part ;;

    one-gemm) zstd -dc "$traces/gemm_1536x6144x1024.pto.trace.zst" ;;
    one-attention) zstd -dc "$traces/flash_attn_128x1024.pto.trace.zst" ;;
    one-24-blocks) zstd -dc "$traces/flash_attn_3072x1024_24blocks.pto.trace.zst" ;;
    one-topk) zstd -dc "$traces/topk_400x1024_4blocks.pto.trace.zst" ;;
    one-suite) zstd -dc "$traces"/st_*.zst ;;
    gemm) repeat_input one-gemm 20 ;;
    million) repeat_input one-gemm 62 ;;
    attention) repeat_input one-attention 600 ;;
    isa-tests) repeat_input one-suite 110 ;;

    tiny) gfsim trace gen random-dense --records 100000 ;;
    wild) gfsim trace gen random-wild --records 300000 ;;
    layernorm) gfsim trace gen layernorm --records 300000 ;;
    24-blocks) gfsim trace gen flash-attention --blocks 24 --records 12500 ;;
    interleaved) gfsim trace gen gemm --blocks 24 --records 12500 --interleave ;;
    host-pointers) gfsim trace gen flash-attention --records 300000 --addresses host-pointers ;;
    2M-addresses) gfsim trace gen random-scattered --records 2000000 ;;
    4096-cores) gfsim trace gen softmax --blocks 4096 --records 2 ;;
    faults) awk 'BEGIN { while (n++ < 1e6) print "{\"opcode\":\"TEXP\",\"input_tiles\":[],\"output_tiles\":[],\"fault\":true}" }' ;;

    *.line) awk '{ printf "%s,\"line\":%d}\n", substr($0, 1, length($0) - 1), NR }' "$base" ;;
    *.extra) awk '{ printf "{\"pc\":\"0x%x\",%s\n", 4 * NR, substr($0, 2) }' "$base" ;;
    *.json) gfsim trace convert "$base" | sed '1s/"records"/"metadata":{},&/; $s/.*/]}/' ;;
    *.zst) zstd -c "$base" ;;
    *.x10) repeat_input "$base" 10 ;;
    *) echo "there is no input $1" >&2; return 1 ;;
  esac
}
