# libtilewright, shared and static, from one set of objects.
find_package(OpenMP REQUIRED COMPONENTS CXX)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} src/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "^src/(cli|gpu)/")

add_library(tilewright_objects OBJECT ${library_sources})
target_include_directories(tilewright_objects PRIVATE include src)
target_link_libraries(tilewright_objects PRIVATE OpenMP::OpenMP_CXX)
# Equal bits across kernels' tile shapes need every fused multiply-add to be one that the source spells out.
target_compile_options(tilewright_objects PRIVATE -ffp-contract=off)
set_target_properties(tilewright_objects PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

add_library(tilewright SHARED $<TARGET_OBJECTS:tilewright_objects>)
add_library(tilewright_static STATIC $<TARGET_OBJECTS:tilewright_objects>)
foreach(library tilewright tilewright_static)
    target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${library} PRIVATE OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
    add_library(tilewright::${library} ALIAS ${library})
endforeach()
set_target_properties(tilewright_static PROPERTIES OUTPUT_NAME tilewright)
# For a parent project that enables only C, and so links with the C compiler.
target_link_libraries(tilewright_static INTERFACE "$<$<LINK_LANGUAGE:C>:stdc++;m>")

set(exports_map ${PROJECT_SOURCE_DIR}/src/api/exports.map)
set_target_properties(tilewright PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${exports_map})
# nodelete: OpenMP's threads outlive a call, and would crash if dlclose unmapped the code under them.
target_link_options(tilewright PRIVATE LINKER:--version-script=${exports_map} LINKER:-z,nodelete)
