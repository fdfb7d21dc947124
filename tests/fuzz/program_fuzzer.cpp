#include "tests/fuzz/fuzz.h"
#include "tests/traces/assembly/any_program.h"

GFSIM_FUZZER(gfsim::test::runs_or_is_refused)
