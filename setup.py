"""Builds the wheel with CMake. Everything else about the distribution is in pyproject.toml."""

import re
from pathlib import Path

from skbuild import setup

setup(
    version=re.findall(r"project\(gfsim VERSION (\S+)", Path("CMakeLists.txt").read_text())[0],
    packages=["gfsim", "agentic_circuit"],
    package_dir={"": "python"},
    cmake_languages=["CXX"],
    cmake_args=[
        "-DGFSIM_PYTHON=ON",
        "-DGFSIM_INSTALL=OFF",
        "-DGFSIM_TESTS=OFF",
        "-DGFSIM_BENCH=OFF",
        "-DCMAKE_UNITY_BUILD=ON",
        "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0",
    ],
)
