function(rtl_tool_test name check)
  add_test(NAME "backends: ${name}" COMMAND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check-rtl-tools $<TARGET_FILE:gfsim_cli> ${check})
  set_tests_properties("backends: ${name}" PROPERTIES LABELS slow)
endfunction()

rtl_tool_test("emitted folders are clean under lint, and build with plain Verilator" verilator)
rtl_tool_test("Yosys synthesizes a small core with no latch and no loop" synthesis)
rtl_tool_test("Yosys proves that the queue neither overflows nor underflows" proof)
