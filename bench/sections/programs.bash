#!/usr/bin/env bash
# shellcheck disable=SC2154,SC2034 # variables are shared with bench/run and measure.bash
# Programs in PTO assembly, and whole chips. A floor is that of the input's own records as JSON Lines.

silicon=$shared/data/silicon

# These take an input and its launch options, as one string.
# shellcheck disable=SC2086
own_records() { gfsim trace stats --json $1 2> /dev/null | jq .record_count; }
# Some would be gigabytes long, so the floor is timed on the first half million records and scaled.
# shellcheck disable=SC2086
in_own_floors() {
  head -n 500000 < <(gfsim trace convert --to jsonl --trace $1 2> /dev/null) > own-trace
  calc "$(ROUNDS=$(thorough 5 1) ratio "$2 $1" "./floor own-trace") * $(records_in own-trace) / $(own_records "$1")"
  rm own-trace
}

davinci_program_table() {
  local gemm="$silicon/gemm.pto --blocks 24 --arg n=7680" processor
  processor=$(taskset -cp $$ | sed 's/.*: //; s/[-,].*//')
  table "A 24-block GEMM program on davinci4" ""
  row "Records" "" "$(own_records "$gemm")"
  row "Whole process, floors" "<= 0.2" "$(in_own_floors "$gemm" "$plain")"
  row "Two threads over one" ">= 1.8" "$(ratio "taskset -c $processor $plain $gemm" "$plain $gemm")"
}

chip_gemm_table() {
  local gemm="$silicon/gemm.pto --arg n=6144" chip="gfsim run --config ascend-a3.toml" wider
  wider=$(ratio "$chip --set chip.groups=48 --trace $gemm --blocks 48" "$chip --trace $gemm --blocks 24")
  table "The 6144³ GEMM program on the whole Ascend chip" ""
  row "Whole process, floors" "<= 0.5" "$(in_own_floors "$gemm --blocks 24" "$chip --trace")"
  row "48 core groups over 24, for each record" "<= 1.2" \
    "$(calc "$wider * $(own_records "$gemm --blocks 24") / $(own_records "$gemm --blocks 48")")"
}

# The points of over 100,000 records; in a quick pass, only the first of each family.
silicon_table() {
  local id family file chip mhz blocks contending args l2 input records command previous=
  local names=() counts=() floors=() mebibytes=() i
  while IFS=, read -r id family _ file chip mhz _ blocks contending args l2 _; do
    $quick && [[ $family == "$previous" ]] && continue
    input="$silicon/$file --blocks $blocks${args:+ --arg ${args// / --arg }}"
    if [[ $file == *.xz ]]; then
      input=point.jsonl
      xz -dc "$silicon/$file" > $input
    fi
    records=$(own_records "$input")
    ((records > 100000)) || continue
    previous=$family
    [[ $chip == A2 ]] && chip=910B2
    command="gfsim run --config ascend-${chip,,}.toml --set clock.mhz=$mhz --set chip.contending=$contending --set l2.start=$l2 --trace"
    names+=("$id")
    counts+=("$records")
    floors+=("$(in_own_floors "$input" "$command")")
    mebibytes+=("$(memory_of "$input" "$command")")
  done < <(tail -n +2 "$silicon/points.csv")
  rm -f point.jsonl
  table "Published kernels on the Ascend chip" Records Floors MiB
  for i in "${!names[@]}"; do
    printf '| %s | ≤ 1 floor, < 256 MiB | %s |%s |%s |\n' "${names[i]}" "${counts[i]}" \
      "$(figure "${floors[i]}" "<= 1")" "$(figure "${mebibytes[i]}" "< 256")"
  done
}

section_programs() {
  davinci_program_table
  chip_gemm_table
  silicon_table
}
