#!/usr/bin/env bash
# shellcheck disable=SC2154 # `root` is set by bench/run
# Python models, and results in NumPy.

section_python() {
  build gfsim_python
  need gemm million
  cp "$root"/python/examples/{core,davinci}.py .
  gfsim graph --model davinci.py --config davinci4.toml -o davinci.json 2> /dev/null
  in_python() { PYTHONPATH=$root/build/python /usr/bin/python3 "$root/bench/python_ratio.py" "$@"; }

  table "Python" "Figure"
  row "From a saved \`core.py\` to the softmax's cycles, ms" "<= 500" \
    "$(calc "1000 * $(seconds gfsim run --model core.py --trace softmax.pto)")"
  row "The same for \`davinci.py\`" "<= 500" "$(calc "1000 * $(seconds gfsim run --model davinci.py --trace softmax.pto)")"
  row "\`davinci.py\` in Python, over its graph in the C++ command" "<= 1.1" "$(in_python model)"
  row "The timestamps of a million records in NumPy, plain runs" "<= 1.5" "$(in_python timestamps)"
}
