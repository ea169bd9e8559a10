# libtilewright-cuda.so, which the library loads when a CUDA device is asked for. It needs only the driver.
include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
    set(nvcc_found ON)
endif()
option(TILEWRIGHT_CUDA "Build the CUDA module (needs nvcc 12.5 or later)" ${nvcc_found})
if(NOT TILEWRIGHT_CUDA)
    return()
endif()

# Machine code for Turing, Ampere and Ada, and Hopper; PTX for whatever follows.
set(TILEWRIGHT_CUDA_ARCHITECTURES "75-real;80-real;90a-real;90-virtual" CACHE STRING "What the CUDA module runs on")
# Only wgmma needs 90a. The other kernels' machine code and PTX then come from one compilation.
string(REGEX REPLACE "90a-real;90-virtual|90a" 90 CMAKE_CUDA_ARCHITECTURES "${TILEWRIGHT_CUDA_ARCHITECTURES}")
enable_language(CUDA)
find_package(CUDAToolkit 12.5 REQUIRED)

# CMake before 3.25.2 does not know nvcc's flag for C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_EXTENSIONS OFF)

# Any use of local memory, as by a spill, is a warning.
set(cuda_options -Xptxas=--warn-on-spills,--warn-on-local-memory-usage
    $<$<BOOL:${TILEWRIGHT_WERROR}>:--Werror=all-warnings>)

function(tilewright_cuda_sources target)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_options}>")
    target_link_libraries(${target} PRIVATE CUDA::cudart_static)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CUDA_RUNTIME_LIBRARY Static
        CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()

file(GLOB gpu_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/gpu/*.cpp ${PROJECT_SOURCE_DIR}/src/gpu/*.cu)
add_library(tilewright-cuda MODULE ${gpu_sources} src/gpu/cuda/runtime.cpp)
tilewright_cuda_sources(tilewright-cuda)
# For the table of formats and the like. The linker takes only the objects that the module uses.
target_link_libraries(tilewright-cuda PRIVATE tilewright_static)
set(module_exports ${PROJECT_SOURCE_DIR}/src/gpu/exports.map)
target_link_options(tilewright-cuda PRIVATE LINKER:--version-script=${module_exports} LINKER:--no-undefined,--as-needed)
set_target_properties(tilewright-cuda PROPERTIES LINK_DEPENDS ${module_exports})

if(TILEWRIGHT_CUDA_ARCHITECTURES MATCHES "90a")
    file(GLOB warpgroup_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/gpu/cuda/*.cu)
    add_library(tilewright_warpgroup OBJECT ${warpgroup_sources})
    tilewright_cuda_sources(tilewright_warpgroup)
    set_target_properties(tilewright_warpgroup PROPERTIES CUDA_ARCHITECTURES 90a-real)
    target_sources(tilewright-cuda PRIVATE $<TARGET_OBJECTS:tilewright_warpgroup>)
    target_compile_definitions(tilewright-cuda PRIVATE TW_BUILDS_WARPGROUPS)
endif()
