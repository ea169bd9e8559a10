# The runs of scripts/suites/cross. It is a project apart, so that SIMDe can never reach the library's own build.
# NATIVE_BUILD and ARM_BUILD are build folders that hold the tests, and ARM_LIBRARIES holds Arm's cmocka.
cmake_minimum_required(VERSION 3.22)
project(tilewright_cross LANGUAGES CXX)
enable_testing()

set(root ${PROJECT_SOURCE_DIR}/../..)
set(all_tests cpu_kernel_test cpu_range_test cpu_format_test)

# Runs the TESTS of a build folder THROUGH an emulator or with some settings. They fail unless they are given `isa`.
function(add_runs cpu isa build)
    cmake_parse_arguments(PARSE_ARGV 3 run "" "" "TESTS;THROUGH")
    foreach(test ${run_TESTS})
        add_test(NAME ${isa}.${cpu}.${test}
            COMMAND env TILEWRIGHT_EXPECTED_ISA=${isa} ${run_THROUGH} ${build}/tests/${test})
    endforeach()
endfunction()

function(on_arm cpu isa)
    add_runs(${cpu} ${isa} ${ARM_BUILD} TESTS ${all_tests}
        THROUGH qemu-aarch64 -cpu ${cpu} -L /usr/aarch64-linux-gnu
        -E LD_LIBRARY_PATH=/usr/aarch64-linux-gnu/lib:${ARM_LIBRARIES})
endfunction()

function(on_x86 cpu isa)
    add_runs(${cpu} ${isa} ${NATIVE_BUILD} TESTS cpu_kernel_test THROUGH qemu-x86_64 -cpu ${cpu},check=off)
endfunction()

# The native library, but for its VNNI layers and its choice among them. Of two definitions the linker keeps the first.
add_library(simde_library SHARED EXCLUDE_FROM_ALL
    ${root}/src/cpu/isa/avx512_vnni.cpp ${root}/src/cpu/isa/avx_vnni.cpp ${root}/src/cpu/isa/select.cpp)
target_include_directories(simde_library PRIVATE ${root}/include ${root}/src)
target_compile_options(simde_library PRIVATE -std=c++20 -O1 -mavx2 -mfma -mf16c -ffp-contract=off -fvisibility=hidden
    -Wno-psabi -Wno-ignored-attributes -include ${PROJECT_SOURCE_DIR}/simde.hpp)
target_link_libraries(simde_library PRIVATE -fopenmp ${CMAKE_DL_LIBS}
    -Wl,--allow-multiple-definition,--whole-archive ${NATIVE_BUILD}/libtilewright.a -Wl,--no-whole-archive)
target_link_options(simde_library PRIVATE LINKER:--version-script=${root}/src/api/exports.map)

# `flag` is the name that Linux gives the extension, and the rest are the features that the library asks about.
function(on_vnni isa flag)
    file(STRINGS /proc/cpuinfo has_it REGEX "^flags.* ${flag}( |$)")
    if(has_it)
        add_runs(hardware ${isa} ${NATIVE_BUILD} TESTS ${all_tests} THROUGH TILEWRIGHT_MAX_ISA=${isa})
    else()
        set_target_properties(simde_library PROPERTIES EXCLUDE_FROM_ALL OFF)
        list(JOIN ARGN " " features)
        add_runs(simde ${isa} ${NATIVE_BUILD} TESTS ${all_tests}
            THROUGH LD_PRELOAD=$<TARGET_FILE:simde_library> EMULATED_FEATURES=${features})
    endif()
endfunction()

on_arm(cortex-a53 neon)
on_arm(neoverse-n1 neon-dotprod)
on_arm(max,sve=off,pauth=off neon-i8mm)
on_x86(Nehalem portable)
on_x86(SandyBridge portable)
# AVX2 is advertised, but the operating system would not save its registers.
on_x86(Haswell,-xsave portable)
on_x86(Haswell avx2)
on_vnni(avx512-vnni avx512_vnni avx512vl avx512bw avx512dq avx512vnni)
on_vnni(avx-vnni avx_vnni avxvnni)
