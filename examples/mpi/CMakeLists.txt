# A project of its own, which uses an installed tilewright. See docs/sharding.md.
cmake_minimum_required(VERSION 3.22)
project(feed_forward LANGUAGES C)

option(WITH_NCCL "Also build the program for NVIDIA GPUs" OFF)
set(CMAKE_C_STANDARD 99)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(tilewright 0.1 REQUIRED)
find_package(MPI REQUIRED COMPONENTS C)

add_library(block OBJECT main.c block.c verify.c)
target_link_libraries(block PUBLIC tilewright::tilewright MPI::MPI_C m)

add_executable(feed_forward device_cpu.c)
target_link_libraries(feed_forward PRIVATE block)

if(WITH_NCCL)
    find_package(CUDAToolkit REQUIRED)
    find_library(NCCL_LIBRARY nccl HINTS ${CUDAToolkit_LIBRARY_DIR} REQUIRED)
    add_executable(feed_forward_nccl device_nccl.c)
    target_link_libraries(feed_forward_nccl PRIVATE block CUDA::cudart_static ${NCCL_LIBRARY})
endif()
