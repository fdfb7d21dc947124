function(gfsim_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC 12 reports overlaps that cannot happen in std::string concatenation (its bug 105329).
    target_compile_options(${target} PRIVATE -Wno-restrict)
  else()
    # Clang 19 blames callers of std::stable_sort for a deprecated call inside libstdc++ 12.
    target_compile_options(${target} PRIVATE -Wno-deprecated-declarations)
  endif()
  if(GFSIM_WERROR)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
endfunction()

# What all libraries of gfsim share.
function(gfsim_library_settings name)
  add_library(gfsim::${name} ALIAS gfsim_${name})
  set_target_properties(gfsim_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(gfsim_${name} PUBLIC cxx_std_20)
  target_include_directories(gfsim_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  gfsim_warnings(gfsim_${name})
  # Pairing up scalar operations stalls on the stores just before them, and only slows this code down.
  target_compile_options(gfsim_${name} PRIVATE -fno-tree-slp-vectorize)
endfunction()

# Makes gfsim::<name> of every .cpp file below the current folder, except those that match EXCLUDE.
function(gfsim_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCLUDE" "PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${arg_EXCLUDE})
  endif()
  add_library(gfsim_${name} STATIC ${sources})
  gfsim_library_settings(${name})
  # Users of the installed library have no need of Boost's headers.
  list(TRANSFORM arg_PRIVATE REPLACE "^Boost::headers$" "$<BUILD_INTERFACE:Boost::headers>")
  target_link_libraries(gfsim_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()
