# Each *_test.cpp in this folder is one cmocka program.
find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test_support PUBLIC TW_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
target_link_libraries(test_support PUBLIC tilewright PkgConfig::cmocka)

file(GLOB test_sources CONFIGURE_DEPENDS *_test.cpp)
foreach(source ${test_sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND ${name})
endforeach()

foreach(name call_bench gguf_bench schedule_bench)
    add_executable(${name} bench/${name}.cpp)
    target_link_libraries(${name} PRIVATE test_support)
endforeach()
target_sources(cpu_planner_test PRIVATE ${PROJECT_SOURCE_DIR}/src/plan/cpu_planner.cpp)
target_link_libraries(threads_test PRIVATE OpenMP::OpenMP_CXX)

# Each cli/*_test.py runs the command as a user would.
if(TILEWRIGHT_CLI)
    # The system's Python is the one that has the system's NumPy, whatever comes first on PATH.
    find_program(Python3_EXECUTABLE python3 HINTS /usr/bin REQUIRED)
    find_package(Python3 REQUIRED)
    file(GLOB cli_tests CONFIGURE_DEPENDS cli/*_test.py)
    foreach(script ${cli_tests})
        get_filename_component(name ${script} NAME_WE)
        add_test(NAME cli_${name} COMMAND Python3::Interpreter ${script})
        set_tests_properties(cli_${name} PROPERTIES ENVIRONMENT TILEWRIGHT=$<TARGET_FILE:tilewright_cli>)
    endforeach()

    add_executable(cpu_peers EXCLUDE_FROM_ALL bench/cpu_peers.cpp bench/ggml_contender.cpp)
    target_link_libraries(cpu_peers PRIVATE test_support tilewright_cli_support CLI11::CLI11 ${CMAKE_DL_LIBS})
endif()
add_subdirectory(gpu)
add_subdirectory(faults)
add_subdirectory(fuzz)
