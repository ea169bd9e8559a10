# libtilewright-hip.so, which the library loads when a HIP device is asked for. It needs the HIP runtime.
set(rocm_folders $ENV{ROCM_PATH} /opt/rocm)
find_program(TILEWRIGHT_HIP_COMPILER amdclang++ HINTS ${rocm_folders} PATH_SUFFIXES bin DOC "A clang for AMD GPUs")
if(TILEWRIGHT_HIP_COMPILER)
    set(rocm_found ON)
endif()
option(TILEWRIGHT_HIP "Build the HIP module (needs ROCm, or clang 22 and libamdhip64)" ${rocm_found})
if(NOT TILEWRIGHT_HIP)
    return()
endif()

set(TILEWRIGHT_HIP_ARCHITECTURES "gfx90a;gfx942;gfx950;gfx1100;gfx1201" CACHE STRING "What the HIP module runs on")
find_program(TILEWRIGHT_HIP_COMPILER clang++-22 REQUIRED)
find_path(TILEWRIGHT_HIP_INCLUDE hip/hip_runtime_api.h HINTS ${rocm_folders} PATH_SUFFIXES include REQUIRED)
find_library(TILEWRIGHT_HIP_RUNTIME amdhip64 HINTS ${rocm_folders} PATH_SUFFIXES lib REQUIRED)

add_library(tilewright_hip_headers INTERFACE)
target_include_directories(tilewright_hip_headers SYSTEM INTERFACE ${TILEWRIGHT_HIP_INCLUDE})
target_compile_definitions(tilewright_hip_headers INTERFACE __HIP_PLATFORM_AMD__)

# CMake's HIP language needs ROCm's own layout and device libraries, which the kernels do without.
list(TRANSFORM TILEWRIGHT_HIP_ARCHITECTURES PREPEND --offload-arch= OUTPUT_VARIABLE offload_options)
set(hip_options ${PROJECT_SOURCE_DIR}/src/gpu/hip/clang.rsp)
file(GLOB hip_kernel_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/gpu/*.cu)
foreach(source ${hip_kernel_sources})
    get_filename_component(name ${source} NAME_WE)
    set(object ${PROJECT_BINARY_DIR}/hip_${name}.o)
    list(APPEND hip_kernels ${object})
    add_custom_command(OUTPUT ${object}
        COMMAND ${TILEWRIGHT_HIP_COMPILER} @${hip_options} ${offload_options} ${warnings}
            -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/src -MD -MF ${object}.d -c ${source} -o ${object}
        DEPENDS ${source} ${hip_options}
        DEPFILE ${object}.d
        COMMENT "Building ${name}.cu for HIP"
        COMMAND_EXPAND_LISTS VERBATIM)
endforeach()

file(GLOB hip_host_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/gpu/*.cpp ${PROJECT_SOURCE_DIR}/src/gpu/hip/*.cpp)
list(JOIN TILEWRIGHT_HIP_ARCHITECTURES " " hip_targets)
add_library(tilewright_hip_host OBJECT ${hip_host_sources})
target_include_directories(tilewright_hip_host PRIVATE src)
target_compile_definitions(tilewright_hip_host PRIVATE TW_HIP_TARGETS="${hip_targets}")
# The static library is for the table of formats and the like. The linker takes only the objects that the module uses.
target_link_libraries(tilewright_hip_host PRIVATE tilewright_hip_headers PUBLIC tilewright_static)
target_link_options(tilewright_hip_host INTERFACE
    LINKER:--version-script=${PROJECT_SOURCE_DIR}/src/gpu/exports.map LINKER:--no-undefined,--as-needed)
set_target_properties(tilewright_hip_host PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

add_library(tilewright-hip MODULE ${hip_kernels})
target_link_libraries(tilewright-hip PRIVATE tilewright_hip_host ${TILEWRIGHT_HIP_RUNTIME})
# ROCm's folder is seldom on the loader's path.
set_target_properties(tilewright-hip PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
