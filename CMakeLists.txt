cmake_minimum_required(VERSION 3.25)
project(gfsim VERSION 0.1.0 DESCRIPTION "Queue-level hardware simulator" LANGUAGES CXX)

option(GFSIM_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GFSIM_BENCH "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(GFSIM_FUZZ "Build the libFuzzer programs; see the fuzz preset" OFF)
option(GFSIM_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/layers.cmake)

# Each layer may include only those before it.
set(GFSIM_LAYERS support sim blocks traces topologies backends oracle reports sweep cli)
foreach(layer IN LISTS GFSIM_LAYERS)
  add_subdirectory(${layer})
endforeach()

if(GFSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(GFSIM_BENCH)
  add_subdirectory(bench)
endif()
