# libggml-tilewright.so, which llama.cpp loads through GGML_BACKEND_PATH. See docs/llama.md.
cmake_minimum_required(VERSION 3.22)
project(ggml-tilewright LANGUAGES C CXX)

set(LLAMA_CPP "" CACHE PATH "The source of the llama.cpp that will load the module")
option(TILEWRIGHT_INSTALLED "Use an installed tilewright instead of building this checkout" OFF)
option(GGML_TILEWRIGHT_TESTS "Also build that llama.cpp's ggml and the tests (needs cmocka)" OFF)

set(ggml ${LLAMA_CPP}/ggml)
if(NOT EXISTS ${ggml}/src/ggml-cpu/traits.h)
    message(FATAL_ERROR "'${LLAMA_CPP}' is not the source of a recent llama.cpp. Name it with -DLLAMA_CPP=FOLDER.")
endif()

# ggml's inner interfaces may change with any commit, so the module records whose headers it saw.
file(READ ${ggml}/CMakeLists.txt ggml_project)
string(REGEX MATCH "MAJOR ([0-9]+).*MINOR ([0-9]+).*PATCH ([0-9]+)" version_lines "${ggml_project}")
set(ggml_version ${CMAKE_MATCH_1}.${CMAKE_MATCH_2}.${CMAKE_MATCH_3})
execute_process(COMMAND git --git-dir=${LLAMA_CPP}/.git rev-parse HEAD
    OUTPUT_VARIABLE ggml_commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
message(STATUS "Building for ggml ${ggml_version} ${ggml_commit}")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(TILEWRIGHT_INSTALLED)
    find_package(tilewright 0.1 REQUIRED)
else()
    set(TILEWRIGHT_CUDA OFF CACHE STRING "")
    set(TILEWRIGHT_HIP OFF CACHE STRING "")
    add_subdirectory(.. tilewright EXCLUDE_FROM_ALL)
endif()
set(warnings -Wall -Wextra -Wshadow $<$<BOOL:${TILEWRIGHT_WERROR}>:-Werror>)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(ggml-tilewright MODULE ${sources})
target_include_directories(ggml-tilewright SYSTEM PRIVATE ${ggml}/include ${ggml}/src ${ggml}/src/ggml-cpu)
target_compile_options(ggml-tilewright PRIVATE ${warnings})
target_compile_definitions(ggml-tilewright PRIVATE GGML_SHARED)
set_source_files_properties(src/host.cpp PROPERTIES
    COMPILE_DEFINITIONS "TW_GGML_VERSION=\"${ggml_version}\";TW_GGML_COMMIT=\"${ggml_commit}\"")
set_target_properties(ggml-tilewright PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
# ggml's symbols are left for the loading program to supply, so a second ggml can never come in with the module.
target_link_libraries(ggml-tilewright PRIVATE tilewright::tilewright_static ${CMAKE_DL_LIBS})
# nodelete: ggml's CPU back end keeps pointers into the module.
target_link_options(ggml-tilewright PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete)

if(GGML_TILEWRIGHT_TESTS)
    add_subdirectory(tests)
endif()
