# Installing: the libraries with their CMake and pkg-config files, the program, the .deb and the wheel's native part.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(libraries rushlight_shared_flat_core)
if(RUSHLIGHT_FILES)
  list(APPEND libraries rushlight_shared_flat)
endif()
if(RUSHLIGHT_3D)
  list(APPEND libraries rushlight_shared_rushlight)
endif()
if(PROJECT_IS_TOP_LEVEL)
  # ./run builds only the program, so the libraries may be missing or stale.
  list(JOIN libraries " " names)
  install(CODE "execute_process(COMMAND \"${CMAKE_COMMAND}\" --build \"${PROJECT_BINARY_DIR}\" --config \"$<CONFIG>\"
                                        --target ${names} COMMAND_ERROR_IS_FATAL ANY)")
endif()
install(TARGETS ${libraries} EXPORT rushlight INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/rushlight TYPE INCLUDE)
install(DIRECTORY docs/ TYPE DOC)
install(FILES CHANGELOG.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/rushlight)
install(EXPORT rushlight NAMESPACE rushlight:: FILE rushlight-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(rushlight-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/rushlight-config.cmake ${PROJECT_BINARY_DIR}/rushlight-config-version.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH headers_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(library IN LISTS libraries)
  get_target_property(name ${library} OUTPUT_NAME)
  configure_file(cmake/rushlight.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

if(TARGET rushlight_cli)
  install(TARGETS rushlight_cli)
endif()

# The wheel keeps the library, the program and all that they load in one folder. An RPATH, unlike a RUNPATH, also
# serves what those libraries load in turn. The C and C++ runtimes are the system's, as the Vulkan driver needs.
if(TARGET rushlight_cli AND LINUX)
  foreach(target rushlight_cli rushlight_shared_rushlight)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON
                                               BUILD_WITH_INSTALL_RPATH ON)
    target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
  endforeach()
  install(CODE "set(program \"$<TARGET_FILE:rushlight_cli>\")
                set(library \"$<TARGET_FILE:rushlight_shared_rushlight>\")
                include(\"${PROJECT_SOURCE_DIR}/cmake/wheel.cmake\")" COMPONENT wheel EXCLUDE_FROM_ALL)
  install(DIRECTORY include/rushlight/c/ DESTINATION . COMPONENT wheel EXCLUDE_FROM_ALL)
endif()

if(MINGW)
  foreach(runtime libgcc_s_seh-1.dll libstdc++-6.dll libwinpthread-1.dll)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${runtime} OUTPUT_VARIABLE file
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
    file(REAL_PATH ${file} file)
    install(FILES ${file} TYPE BIN OPTIONAL)
  endforeach()
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT WIN32)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Rushlight project")
  set(CPACK_PACKAGE_DESCRIPTION "A real-time Vulkan renderer, a CPU ray tracer and a 2D renderer, as a program and as\nlibraries for C and C++.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  if(RUSHLIGHT_3D)
    # These are opened at run time, so they do not show among the linked libraries.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libvulkan1, mesa-vulkan-drivers | vulkan-icd")
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS ffmpeg)
  endif()
  include(CPack)
endif()
