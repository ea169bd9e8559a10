# Each *.c in this folder is one program. It checks its own result, so it is a test too.
file(GLOB example_sources CONFIGURE_DEPENDS *.c)
foreach(source ${example_sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE tilewright::tilewright m)
    add_test(NAME example_${name} COMMAND ${name})
endforeach()
