# Run by `cmake --install --component wheel`, with `program` and `library` set. A wheel cannot hold links, so each file
# is copied under the name by which it is loaded.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${program} LIBRARIES ${library} RESOLVED_DEPENDENCIES_VAR needed
     PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|stdc\\+\\+|gcc_s)\\.so")
file(MAKE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
file(COPY_FILE ${program} ${CMAKE_INSTALL_PREFIX}/rushlight)
file(COPY_FILE ${library} ${CMAKE_INSTALL_PREFIX}/librushlight.so)
foreach(path IN LISTS needed)
  cmake_path(GET path FILENAME name)
  file(COPY_FILE ${path} ${CMAKE_INSTALL_PREFIX}/${name})
endforeach()
