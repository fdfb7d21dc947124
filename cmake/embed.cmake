# gfsim_embed(<target> <name> <file>...) compiles the text of the files, joined in order, into the target.
# Its code declares `extern const std::string_view <name>;` in the namespace gfsim.
function(gfsim_embed target name)
  set(files)
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file)
    list(APPEND files ${file})
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_${name}.cpp)
  add_custom_command(OUTPUT ${source} DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM
    COMMAND ${CMAKE_COMMAND} -Dname=${name} "-Dfiles=${files}" -Dsource=${source} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
  target_sources(${target} PRIVATE ${source})
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  set(text "")
  foreach(file IN LISTS files)
    file(READ "${file}" more)
    string(APPEND text "${more}")
  endforeach()
  file(WRITE "${source}" "#include <string_view>
namespace gfsim {
using std::string_view_literals::operator\"\"sv;
extern const std::string_view ${name} = R\"gfsim_embedded(${text})gfsim_embedded\"sv;
}
")
endif()
