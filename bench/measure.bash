#!/usr/bin/env bash
# shellcheck disable=SC2154 # `quick` is set by bench/run, and `inputs` by the sections
# What the benchmarks measure with, and how they print it. A command is one string, with no shell syntax.

# The last option is --trace, so that the name of a trace can follow.
on4="--config davinci4.toml --trace"
plain="gfsim run $on4"

calc() { jq -n "$1"; }
# The first value, or in a quick pass the second.
thorough() { if $quick; then echo "$2"; else echo "$1"; fi; }

# time_commands RUNS COMMAND...: leaves the wall times of whole processes in timing.json.
# Earlier outputs are removed first, since freeing them is the file system's time.
time_commands() {
  hyperfine --shell=none --style=none --runs="$1" --export-json=timing.json \
    --prepare="sh -c 'rm -f out.*'" -- "${@:2}" 2> timing.log || { cat timing.log >&2; return 1; }
}

# The median time of a command. RUNS changes how often it is run.
seconds() {
  time_commands "${RUNS:-$(thorough 11 3)}" "$*"
  jq '.results[0].median' timing.json
}

# The first command's time over the second's. They take turns, ROUNDS times, so that a busy spell slows both.
ratio() {
  local commands=()
  for _ in $(seq "${ROUNDS:-$(thorough 21 3)}"); do commands+=("$1" "$2"); done
  time_commands 1 "${commands[@]}"
  jq '[.results[].median] | [range(0; length; 2) as $i | .[$i] / .[$i + 1]] | sort | .[length / 2 | floor]' timing.json
}

peak_mib() {
  # shellcheck disable=SC2048,SC2086 # a command and its options are one string
  /usr/bin/time --format=%M --output=memory.txt $* &> timing.log || { cat timing.log >&2; return 1; }
  calc "$(< memory.txt) / 1024"
}

# These take a trace, and a command that ends where its name goes.
records_in() { wc -l < "$1"; }
milliseconds() { calc "1000 * $(seconds "$2 $1")"; }
in_floors() { ratio "$2 $1" "./floor $1"; }
# With a third argument, the command gets the trace of that suffix.
in_plain_runs() { ratio "$2 $1${3:-}" "$plain $1"; }
memory_of() { peak_mib "$2 $1${3:-}"; }

# table TITLE COLUMN...
table() {
  printf '\n| %s | Target |' "$1"
  printf ' %s |' "${@:2}"
  printf '\n|---|---|%s\n' "$(printf -- '---|%.0s' "${@:2}")"
}

# figure NUMBER TARGET: a target is "<= 2", ">= 10" or empty. A number that misses it is marked.
figure() {
  printf " %.$(calc "if $1 < 10 then 2 elif $1 < 100 then 1 else 0 end")f" "$1"
  [[ -z $2 || $(calc "$1 $2") == true ]] || printf ' (missed)'
}

# row MEASURE TARGET NUMBER... A number may be -, for none.
row() {
  local target=${2/<=/≤} number
  printf '| %s | %s |' "$1" "${target/>=/≥}"
  for number in "${@:3}"; do
    [[ $number == - ]] || figure "${number:?a measurement failed}" "$2"
    printf ' |'
  done
  printf '\n'
}

# each_row MEASURE TARGET FUNCTION: a row of what the function prints for each of the caller's `inputs`.
each_row() {
  local figures=() input
  for input in "${inputs[@]}"; do figures+=("$("$3" "$input" "${@:4}")"); done
  row "$1" "$2" "${figures[@]}"
}
