# The tilewright command. It sees the public headers and its own, and nothing else of the library.
find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

# support/ does the command's own arithmetic and output. It includes neither CLI11 nor JSON, so it compiles quickly.
file(GLOB cli_support_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/cli/support/*.cpp)
add_library(tilewright_cli_support STATIC ${cli_support_sources})
target_include_directories(tilewright_cli_support PUBLIC src)
target_link_libraries(tilewright_cli_support PUBLIC tilewright OpenMP::OpenMP_CXX)

# The commands parse options and print. Optimising them fully would double the build's time and gain nothing.
file(GLOB cli_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/cli/*.cpp)
add_executable(tilewright_cli ${cli_sources})
target_link_libraries(tilewright_cli PRIVATE tilewright_cli_support CLI11::CLI11 nlohmann_json::nlohmann_json)
target_precompile_headers(tilewright_cli PRIVATE src/cli/precompiled.hpp)
target_compile_options(tilewright_cli PRIVATE -Og)
set_target_properties(tilewright_cli PROPERTIES OUTPUT_NAME tilewright)
