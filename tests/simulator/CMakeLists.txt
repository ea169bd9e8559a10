# A HIP runtime that runs kernels on the CPU, and a HIP module for each matrix instruction whose kernels the host's
# compiler has built under AddressSanitizer. The host code and the test programs are the very ones that a card gets.
add_library(simulator SHARED block.cpp card.cpp hip_api.cpp)
target_include_directories(simulator PUBLIC .. ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(simulator PRIVATE tilewright_hip_headers)
# A shadow stack would not follow the fibers.
target_compile_options(simulator PRIVATE -O3 -fcf-protection=none -fno-semantic-interposition)

add_executable(simulator_edges edges_test.cpp)
target_link_libraries(simulator_edges PRIVATE gpu_rig)
add_executable(open_device open_device.cpp)
target_link_libraries(open_device PRIVATE tilewright)
add_custom_target(simulator_tests DEPENDS simulator_edges open_device gpu_range_test gpu_formats_test
    gpu_operations_test)

foreach(instruction MfmaK16 Rdna3Wmma Rdna4Wmma MmaM16N8K16)
    set(module simulated_${instruction})
    add_library(${module} MODULE kernels.cpp)
    target_include_directories(${module} BEFORE PRIVATE .)
    target_compile_definitions(${module} PRIVATE TW_INSTRUCTION=k${instruction})
    # A card faults on a misaligned vector, where a CPU might not.
    set(sanitizers -fsanitize=address,alignment -fno-sanitize-recover=all)
    target_compile_options(${module} PRIVATE ${sanitizers} -O1 -fno-sanitize-address-use-after-scope
        -fno-strict-aliasing -Wno-unknown-pragmas -Wno-maybe-uninitialized)
    target_link_options(${module} PRIVATE ${sanitizers})
    target_link_libraries(${module} PRIVATE tilewright_hip_host simulator)
    set_target_properties(${module} PROPERTIES
        OUTPUT_NAME tilewright-hip LIBRARY_OUTPUT_DIRECTORY ${instruction} CXX_VISIBILITY_PRESET hidden)
    # The library looks for a module beside itself first.
    add_custom_command(TARGET ${module} POST_BUILD COMMAND ${CMAKE_COMMAND} -E create_symlink
        $<TARGET_SONAME_FILE:tilewright> ${instruction}/$<TARGET_SONAME_FILE_NAME:tilewright>)
    add_dependencies(simulator_tests ${module})
endforeach()

execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libasan.so
    OUTPUT_VARIABLE address_sanitizer OUTPUT_STRIP_TRAILING_WHITESPACE)

function(add_simulated_test name label card instruction)
    add_test(NAME simulated_${name} COMMAND ${ARGN})
    set(environment TILEWRIGHT_SIMULATED_CARD=${card} TILEWRIGHT_TEST_DEVICE=hip:0 TILEWRIGHT_TEST_BRIEFLY=1
        LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}/${instruction}
        LD_PRELOAD=${address_sanitizer}:$<TARGET_FILE:simulator> ASAN_OPTIONS=detect_stack_use_after_return=0)
    set_tests_properties(simulated_${name} PROPERTIES ENVIRONMENT "${environment}" LABELS ${label} TIMEOUT 7200)
endfunction()

set(cards gfx90a gfx942 gfx950 gfx1100 gfx1201 nvidia)
set(instructions MfmaK16 MfmaK16 MfmaK16 Rdna3Wmma Rdna4Wmma MmaM16N8K16)
foreach(card instruction IN ZIP_LISTS cards instructions)
    add_simulated_test(${card}_edges hip ${card} ${instruction} simulator_edges)
    add_simulated_test(${card}_range hip ${card} ${instruction} gpu_range_test)
    foreach(name kernels calls operations)
        add_simulated_test(${card}_${name} slow ${card} ${instruction} gpu_${name}_test)
    endforeach()
endforeach()

# A codec depends only on the instruction.
set(cards gfx942 gfx1100 gfx1201 nvidia)
list(REMOVE_DUPLICATES instructions)
foreach(card instruction IN ZIP_LISTS cards instructions)
    add_simulated_test(${card}_formats hip ${card} ${instruction} gpu_formats_test)
endforeach()

add_simulated_test(operations hip gfx1201 Rdna4Wmma gpu_operations_test)

function(add_refusal_test name card instruction device message)
    add_simulated_test(${name} hip ${card} ${instruction} open_device ${device})
    set_tests_properties(simulated_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${message}")
endfunction()
add_refusal_test(wrong_atom miswired Rdna4Wmma hip:0 "^hip:0 .gfx1201. got a known product wrong")
add_refusal_test(unknown_target gfx1030 Rdna3Wmma hip:0 "is gfx1030 but the module has kernels for gfx")
add_refusal_test(missing_device gfx942 MfmaK16 hip:1 "^the device hip:1 is missing")
