# ggml's own tests of a back end, and ours of what llama.cpp does with one. `scripts/test llama` runs both.
set(BUILD_SHARED_LIBS ON)
set(GGML_CCACHE OFF)
add_subdirectory(${ggml} ggml EXCLUDE_FROM_ALL)

add_executable(test-backend-ops ${LLAMA_CPP}/tests/test-backend-ops.cpp)
# At -O3 this one large file takes longer to compile than to run.
target_compile_options(test-backend-ops PRIVATE -O1 -w)
target_link_libraries(test-backend-ops PRIVATE ggml)

add_executable(module_test module_test.cpp)
target_include_directories(module_test SYSTEM PRIVATE ${ggml}/include)
target_compile_options(module_test PRIVATE -O1 ${warnings})
target_compile_definitions(module_test PRIVATE MODULE="$<TARGET_FILE:ggml-tilewright>")
target_link_libraries(module_test PRIVATE ggml cmocka ${CMAKE_DL_LIBS})
# The test stands in for ggml_version().
set_target_properties(module_test PROPERTIES ENABLE_EXPORTS ON)
