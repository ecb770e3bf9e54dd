# libglreel, and everything that `cmake --install` and CPack put on a machine.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The library is all the modules. Only what a public header marks REEL_API is visible.
get_property(modules GLOBAL PROPERTY GLREEL_MODULES)
set(objects "")
foreach(module IN LISTS modules)
  list(APPEND objects $<TARGET_OBJECTS:${module}>)
endforeach()
set(packages libzstd libcjson libpng libxxhash libwebsockets openssl zlib libbrotlidec)
pkg_check_modules(LIBRARY_DEPENDENCIES REQUIRED IMPORTED_TARGET ${packages})

add_library(glreel_shared SHARED ${objects})
target_link_libraries(glreel_shared PRIVATE PkgConfig::LIBRARY_DEPENDENCIES Threads::Threads ${CMAKE_DL_LIBS} m)
set_target_properties(glreel_shared PROPERTIES OUTPUT_NAME glreel VERSION ${PROJECT_VERSION} SOVERSION 0
                      LINKER_LANGUAGE C LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# An archive knows no visibility, so the objects are joined into one whose hidden symbols become local.
set(joined ${CMAKE_CURRENT_BINARY_DIR}/glreel.o)
add_custom_command(
  OUTPUT ${joined}
  COMMAND ${CMAKE_LINKER} -r -o ${joined} ${objects}
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${joined}
  DEPENDS ${modules}
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(glreel_static STATIC ${joined})
set_target_properties(glreel_static PROPERTIES OUTPUT_NAME glreel LINKER_LANGUAGE C
                      ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_custom_command(
  OUTPUT glreel.1 glreel.bash
  COMMAND glreel --man-page > glreel.1
  COMMAND glreel --bash-completion > glreel.bash
  DEPENDS glreel)
add_custom_target(glreel_manual ALL DEPENDS glreel.1 glreel.bash)

list(JOIN LIBRARY_DEPENDENCIES_LDFLAGS " " dependency_flags)
file(RELATIVE_PATH library_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_PREFIX})
# Headers are found from the .pc file: --define-prefix guesses a wrong prefix under lib/x86_64-linux-gnu.
file(RELATIVE_PATH library_to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(glreel.pc.in glreel.pc @ONLY)
configure_file(glreel-config.cmake.in glreel-config.cmake @ONLY)
write_basic_package_version_file(glreel-config-version.cmake COMPATIBILITY AnyNewerVersion)

set(built ${CMAKE_CURRENT_BINARY_DIR})
install(TARGETS glreel glreel_shared glreel_static)
foreach(folder IN LISTS GLREEL_PUBLIC_FOLDERS)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/${folder}/glreel TYPE INCLUDE)
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/generated/glreel TYPE INCLUDE)
install(FILES ${built}/glreel.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${built}/glreel-config.cmake ${built}/glreel-config-version.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/glreel)
install(FILES ${built}/glreel.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${built}/glreel.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME glreel)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/tools/examples/tinygpu DESTINATION ${CMAKE_INSTALL_DATADIR}/glreel)
# The README is the manual's index, and its links lead into docs/.
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The glreel authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# EGL is loaded at run time, so dpkg-shlibdeps cannot see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libegl-mesa0, libgl1-mesa-dri")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "chromium")
include(CPack)
