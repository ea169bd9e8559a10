# A project of its own, which uses an installed tilewright or, given TILEWRIGHT_SOURCE, builds it as a subproject.
cmake_minimum_required(VERSION 3.22)
project(matmul LANGUAGES C)

set(TILEWRIGHT_SOURCE "" CACHE PATH "A checkout of tilewright")
if(TILEWRIGHT_SOURCE)
    add_subdirectory(${TILEWRIGHT_SOURCE} tilewright EXCLUDE_FROM_ALL)
else()
    find_package(tilewright 0.1 REQUIRED)
endif()

add_executable(matmul matmul.c)
target_link_libraries(matmul PRIVATE tilewright::tilewright m)

add_executable(matmul_static matmul.c)
target_link_libraries(matmul_static PRIVATE tilewright::tilewright_static m)
