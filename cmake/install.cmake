# What `cmake --install` and CPack lay out. Installed files find each other by relative paths, so a prefix may be moved.
include(GNUInstallDirs)

file(RELATIVE_PATH libdir_to_includedir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH bindir_to_libdir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})

install(TARGETS tilewright tilewright_static)
install(DIRECTORY include/tilewright TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/tilewright RENAME copyright)

# The library looks for a GPU module in its own folder first.
foreach(vendor cuda hip)
    if(TARGET tilewright-${vendor})
        install(TARGETS tilewright-${vendor} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
    endif()
endforeach()

if(TILEWRIGHT_CLI)
    set_property(TARGET tilewright_cli APPEND PROPERTY INSTALL_RPATH $ORIGIN/${bindir_to_libdir})
    install(TARGETS tilewright_cli)
endif()

function(tilewright_install_template template folder)
    cmake_path(GET template STEM LAST_ONLY name)
    configure_file(${template} installed/${name} @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/installed/${name} DESTINATION ${CMAKE_INSTALL_LIBDIR}/${folder})
endfunction()
tilewright_install_template(pkgconfig/tilewright.pc.in pkgconfig)
tilewright_install_template(cmake/tilewright-config.cmake.in cmake/tilewright)
tilewright_install_template(cmake/tilewright-config-version.cmake.in cmake/tilewright)

# A project that includes this one makes its own packages.
if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ DEB)
    set(CPACK_PACKAGE_FILE_NAME tilewright-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
    set(CPACK_PACKAGE_CONTACT "The tilewright authors")
    set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Multiplies activations by GGUF-quantised weights on CPUs and GPUs")
    set(CPACK_PACKAGE_DESCRIPTION "The shared and static libraries, their C headers, the GPU modules and the command.")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION libs)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
    set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
    include(CPack)
endif()
