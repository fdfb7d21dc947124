"""Prints the time of a call in Python over that of a command. They take turns, so that a busy spell slows both."""

import statistics
import subprocess
import sys
import time

import numpy  # noqa: F401 (a notebook has imported it already)

import gfsim


def python_model():
    gfsim.run("davinci.py", "gemm", config="davinci4.toml", timestamps=False)


def timestamps():
    table = gfsim.run("davinci4.toml", "million").timestamps
    assert all(len(table[stage]) >= 10**6 for stage in table.columns[table.columns.index("alloc") :])


def seconds(function, *arguments, **options):
    started = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - started


call, command = {
    "model": (python_model, "gfsim run --graph davinci.json --trace gemm"),
    "timestamps": (timestamps, "gfsim run --config davinci4.toml --trace million"),
}[sys.argv[1]]
ratios = [seconds(call) / seconds(subprocess.run, command.split(), capture_output=True, check=True) for _ in range(11)]
print(statistics.median(ratios))
