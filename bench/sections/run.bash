#!/usr/bin/env bash
# shellcheck disable=SC2154,SC2034 # variables are shared with bench/run and measure.bash
# Running a trace.

section_run() {
  local inputs=(gemm attention tiny)
  local other="--backend prebuilt --set rob.entries=96 --set vec.count=2 --set frontend_width.width=3"
  local large="--set rob.entries=1024 --set issue_queue.entries=64"
  large+=$(printf ' --set %s.count=4' scalar vec cube tma)
  need {gemm,attention,tiny}{,.line,.extra,.json,.zst} wild

  table "\`gfsim run\`, davinci4" "${inputs[@]}"
  each_row "The floor, ms" "" milliseconds ./floor
  each_row "Whole process, ms" "" milliseconds "$plain"
  row "GEMM, floors" "<= 0.35" "$(in_floors gemm "$plain")" - -
  row "Attention, floors" "<= 0.4" - "$(in_floors attention "$plain")" -
  row "Tiny tiles, floors" "<= 0.7" - - "$(in_floors tiny "$plain")"
  each_row "With a \`line\` that varies in every record, plain runs" "<= 1.3" in_plain_runs "$plain" .line
  each_row "With an extra string that varies, plain runs" "<= 1.3" in_plain_runs "$plain" .extra
  each_row "Another config with no compiler, floors" "<= 1" in_floors "gfsim run $other $on4"
  each_row "With \`--timestamps-out\`, plain runs" "<= 1.5" in_plain_runs "gfsim run --timestamps-out out.csv $on4"
  each_row "With \`--occupancy-out\`, plain runs" "<= 1.2" in_plain_runs "gfsim run --occupancy-out out.csv $on4"
  each_row "A canonical document with no hash, plain runs" "<= 2" in_plain_runs "$plain" .json
  each_row "A zstd trace, plain runs" "<= 2" in_plain_runs "$plain" .zst
  each_row "ROB 1024, windows of 64, 16 lanes, plain runs" "<= 2" in_plain_runs "gfsim run $large $on4"
  each_row "With the shape recognizer off, plain runs" "" in_plain_runs "env GFSIM_SHAPE_RECOGNIZER=off $plain"

  table "A trace in which hardly a shape repeats" wild
  row "Whole process, floors" "<= 1" "$(in_floors wild "$plain")"
}
