#!/usr/bin/env bash
# shellcheck disable=SC2154,SC2034 # variables are shared with bench/run and measure.bash
# Peak memory.

# What keeping the run adds to streaming it.
recorded_bytes_per_record() {
  calc "($(memory_of "$1" "gfsim explain --what-ifs none $on4") - $(memory_of "$1" "$plain")) * 1048576 / $(records_in "$1")"
}

section_memory() {
  local inputs=(gemm attention tiny)
  need "${inputs[@]}" 4096-cores faults
  table "Peak memory" "${inputs[@]}"
  each_row "\`run\`, MiB" "<= 64" memory_of "$plain"
  if ! $quick; then
    need {gemm,attention,tiny}.x10
    each_row "The same at ten times the records" "<= 64" memory_of "$plain" .x10
    each_row "And with \`--timestamps-out\`" "<= 64" memory_of "gfsim run --timestamps-out out.csv $on4" .x10
  fi
  each_row "What a recorded run adds, bytes a record" "<= 100" recorded_bytes_per_record

  table "Peak memory of \`run\`" MiB
  row "4,096 cores of two records, at \`rob.entries=1024\`" "<= 64" "$(memory_of 4096-cores "gfsim run --set rob.entries=1024 $on4")"
  row "A million \`fault\` records" "<= 64" "$(memory_of faults "$plain")"
}
