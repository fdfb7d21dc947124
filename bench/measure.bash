#!/usr/bin/env bash
# What the benchmarks measure with, and how they print it.

# The median wall time of a command, as a whole process. RUNS and WARMUP change how often it is run.
# Earlier outputs are removed first, since freeing them is the file system's time.
seconds() {
  hyperfine --shell=none --style=none --warmup="${WARMUP:-1}" --runs="${RUNS:-11}" --export-json=timing.json \
    --prepare="sh -c 'rm -f out.*'" -- "$*" 2> timing.log || { cat timing.log >&2; return 1; }
  jq '.results[0].median' timing.json
}

peak_mib() {
  /usr/bin/time --format=%M --output=memory.txt "$@" > /dev/null
  calc "$(< memory.txt) / 1024"
}

calc() { jq -n "$1"; }

# The first command's time over the second's. They take turns, so that a busy spell slows both.
ratio() {
  local ratios=() a b
  for _ in {1..11}; do
    a=$(RUNS=3 WARMUP=0 seconds "$1")
    b=$(RUNS=3 WARMUP=0 seconds "$2")
    ratios+=("$a / $b")
  done
  calc "[$(IFS=,; echo "${ratios[*]}")] | sort | .[5]"
}

# table TITLE COLUMN...
table() {
  printf '\n| %s | Target |' "$1"
  printf ' %s |' "${@:2}"
  printf '\n|---|---|%s\n' "$(printf -- '---|%.0s' "${@:2}")"
}

# row MEASURE TARGET FIGURE... A target is "<= 2", ">= 10" or empty; a figure that misses it is marked.
row() {
  local target=${2/<=/≤} figure
  printf '| %s | %s |' "$1" "${target/>=/≥}"
  for figure in "${@:3}"; do
    [[ $figure == - ]] && { printf ' |'; continue; }
    printf " %.$(calc "if $figure < 10 then 2 elif $figure < 100 then 1 else 0 end")f" "$figure"
    [[ -z $2 || $(calc "$figure $2") == true ]] || printf ' (missed)'
    printf ' |'
  done
  printf '\n'
}

# each_row MEASURE TARGET FUNCTION: a row of what the function prints for each of the caller's `inputs`.
each_row() {
  local figures=() input
  # shellcheck disable=SC2154
  for input in "${inputs[@]}"; do figures+=("$("$3" "$input" "${@:4}")"); done
  row "$1" "$2" "${figures[@]}"
}
