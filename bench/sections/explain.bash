#!/usr/bin/env bash
# shellcheck disable=SC2154,SC2034 # variables are shared with bench/run and measure.bash
# Explaining and exporting.

section_explain() {
  local inputs=(gemm attention tiny) view
  need "${inputs[@]}"
  table "Plain runs" "${inputs[@]}"
  each_row "\`explain --what-ifs none\`" "<= 2.5" in_plain_runs "gfsim explain --what-ifs none $on4"
  each_row "\`explain\`" "<= 10" in_plain_runs "gfsim explain $on4"
  for view in report perfetto pipeview; do
    each_row "\`run --$view-out\`" "<= 4" in_plain_runs "gfsim run --$view-out out.$view $on4"
  done
}
