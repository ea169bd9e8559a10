# Each *_fuzzer.cpp in this folder is one libFuzzer program. `run` runs them.
option(TILEWRIGHT_FUZZ "Build the fuzzers (needs Clang, the command, and sanitizers in CMAKE_CXX_FLAGS)" OFF)
if(NOT TILEWRIGHT_FUZZ)
    return()
endif()

# The kernels branch on sizes alone, so tracing them would slow the build and every run, and guide nothing.
set(traced_sources ${library_sources})
list(FILTER traced_sources EXCLUDE REGEX "^src/cpu/isa/")
list(TRANSFORM traced_sources PREPEND ${PROJECT_SOURCE_DIR}/)
set_property(SOURCE ${traced_sources} TARGET_DIRECTORY tilewright_objects
    APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
target_compile_options(tilewright_cli_support PRIVATE -fsanitize=fuzzer-no-link)

# Instrumented loops cannot be vectorised as `omp simd` asks.
set_property(SOURCE ${PROJECT_SOURCE_DIR}/src/formats/table.cpp ${PROJECT_SOURCE_DIR}/src/cli/support/reference.cpp
    TARGET_DIRECTORY tilewright_objects APPEND PROPERTY COMPILE_OPTIONS -Wno-pass-failed)

add_library(fuzz_target OBJECT target.cpp)
target_link_libraries(fuzz_target PUBLIC test_support tilewright_cli_support)

add_custom_target(fuzzers)
file(GLOB fuzzer_sources CONFIGURE_DEPENDS *_fuzzer.cpp)
foreach(source ${fuzzer_sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(${name} PRIVATE fuzz_target)
    add_dependencies(fuzzers ${name})
endforeach()
target_sources(product_fuzzer PRIVATE drawn_layer.cpp)

# calls_fuzzer takes its list of functions from the headers, so it needs no word about a new one.
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/tilewright/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(functions "")
foreach(header ${headers})
    file(READ ${header} text)
    string(REGEX MATCHALL "\nTW_API [^(]+" declarations "${text}")
    list(TRANSFORM declarations REPLACE "^.* (tw_[a-z0-9_]+)$" "FUNCTION(\\1)\n")
    string(APPEND functions ${declarations})
endforeach()
file(CONFIGURE OUTPUT api_functions.inc CONTENT "${functions}")
target_include_directories(calls_fuzzer PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
