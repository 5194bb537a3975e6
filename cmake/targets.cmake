# How every target of the project is compiled.

add_library(rushlight_options INTERFACE)
target_include_directories(rushlight_options INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_features(rushlight_options INTERFACE cxx_std_20)
if(NOT MSVC)
  # Looking for warnings takes time, and they are for those who change the code. Descriptor structs leave most fields at
  # their defaults, which the initialiser warning would flag.
  if(RUSHLIGHT_TESTS OR RUSHLIGHT_WARNINGS_ARE_ERRORS)
    target_compile_options(rushlight_options INTERFACE -Wall -Wextra -Wno-missing-field-initializers)
  endif()
  target_compile_options(rushlight_options INTERFACE -fno-math-errno $<$<BOOL:${RUSHLIGHT_WARNINGS_ARE_ERRORS}>:-Werror>)
  # Elsewhere compilers fuse products into sums unasked, and a scene would round otherwise than its film remembers.
  if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86|AMD64|amd64)")
    target_compile_options(rushlight_options INTERFACE -ffp-contract=off)
  endif()
endif()
if(WIN32)
  target_compile_definitions(rushlight_options INTERFACE NOMINMAX)
  # Linux gives each thread this much stack, and Windows 1 or 2 MiB.
  target_link_options(rushlight_options INTERFACE $<IF:$<BOOL:${MSVC}>,/STACK:8388608,LINKER:--stack=8388608>)
endif()
if(MSVC)
  target_compile_options(rushlight_options INTERFACE /utf-8 /bigobj)
elseif(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC takes the stack to be aligned for AVX, which on Windows it is not (its bug 54412).
  target_compile_options(rushlight_options INTERFACE -Wa,-mbig-obj,-muse-unaligned-vector-move)
endif()
if(RUSHLIGHT_SANITIZE)
  target_compile_options(rushlight_options INTERFACE -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_link_options(rushlight_options INTERFACE -fsanitize=address,undefined)
endif()
if(RUSHLIGHT_FUZZ)
  target_compile_options(rushlight_options INTERFACE -fsanitize=fuzzer-no-link)
endif()

# For a folder of vector arithmetic. To check their scopes, ASan would keep all its inlined temporaries in memory, and
# one file would take many minutes to compile.
function(rushlight_skip_scope_checks name)
  if(RUSHLIGHT_SANITIZE)
    target_compile_options(rushlight_${name} PRIVATE -fno-sanitize-address-use-after-scope)
  endif()
endfunction()

# rushlight_check_includes(NAME folder ...)
# Makes the target fail to build if its C++ or GLSL includes a file from any folder but its own and those named.
function(rushlight_check_includes name)
  set(allowed "")
  foreach(used IN LISTS ARGN)
    list(APPEND allowed $<TARGET_PROPERTY:rushlight_${used},SOURCE_DIR>)
  endforeach()
  set(roots ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/apps ${PROJECT_SOURCE_DIR}/bench)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check_includes.cmake)
  set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${name}.checked)
  add_custom_command(
    OUTPUT ${stamp}
    COMMAND ${CMAKE_COMMAND} -Dname=${name} -Dfolder=${CMAKE_CURRENT_SOURCE_DIR} "-Dallowed=${allowed}"
            "-Droots=${roots}" -Dstamp=${stamp} -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    DEPENDS ${script}
    DEPFILE ${stamp}.d
    COMMENT "Checking what ${name} includes"
    VERBATIM)
  add_custom_target(rushlight_${name}_includes DEPENDS ${stamp})
  add_dependencies(rushlight_${name} rushlight_${name}_includes)
endfunction()

# rushlight_library(NAME [SELF_CONTAINED] SOURCES ... [USES folder ...] [LINKS library ...])
# One folder of src/. USES names the folders that it may include; LINKS names outside libraries. SELF_CONTAINED is for
# the parts of the 2D core: it compiles fmt into them, which takes longer than linking it.
function(rushlight_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SELF_CONTAINED" "" "SOURCES;USES;LINKS")
  add_library(rushlight_${name} STATIC ${arg_SOURCES})
  rushlight_check_includes(${name} ${arg_USES})
  list(TRANSFORM arg_USES PREPEND rushlight_)
  # The presets compile files together, as most of a file's cost is its headers. Highway's files include themselves.
  foreach(source ${arg_SOURCES})
    file(STRINGS ${source} includes_itself REGEX "hwy/foreach_target.h")
    if(includes_itself)
      set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
  target_include_directories(rushlight_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(rushlight_${name} PUBLIC rushlight_options ${arg_USES} ${arg_LINKS})
  if(arg_SELF_CONTAINED AND WIN32) # There the inline copies of fmt's functions would clash with its library's.
    target_link_libraries(rushlight_${name} PRIVATE fmt::fmt)
  elseif(arg_SELF_CONTAINED)
    target_link_libraries(rushlight_${name} PRIVATE fmt::fmt-header-only)
  endif()
  # It ends up in a shared library, which exports only what RUSHLIGHT_API marks.
  set_target_properties(rushlight_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden
                                                     CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_compile_definitions(rushlight_${name} PRIVATE $<$<PLATFORM_ID:Windows>:RUSHLIGHT_BUILDING>)
  set_property(GLOBAL APPEND PROPERTY rushlight_parts ${name})
endfunction()

# rushlight_optional(NAME OPTION PACKAGES module ... SOURCES ... OTHERWISE ...)
# The part of a folder that needs the pkg-config modules of RUSHLIGHT_<OPTION>, which become PkgConfig::<OPTION>.
# With the option off, the other sources take its place, and tell users what is missing.
function(rushlight_optional name option)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "PACKAGES;SOURCES;OTHERWISE")
  if(NOT RUSHLIGHT_${option})
    target_sources(rushlight_${name} PRIVATE ${arg_OTHERWISE})
    return()
  endif()
  pkg_check_modules(${option} IMPORTED_TARGET GLOBAL ${arg_PACKAGES})
  if(NOT ${option}_FOUND)
    list(JOIN arg_PACKAGES " and " packages)
    message(FATAL_ERROR "pkg-config must find ${packages}. Install what is missing, or set -DRUSHLIGHT_${option}=OFF.")
  endif()
  target_sources(rushlight_${name} PRIVATE ${arg_SOURCES})
  target_link_libraries(rushlight_${name} PRIVATE PkgConfig::${option})
endfunction()

# rushlight_shared_library(NAME FILE_NAME folder ...)
# What users link as rushlight::NAME. It holds the whole of each folder.
function(rushlight_shared_library name file_name)
  set(target rushlight_shared_${name})
  add_library(${target} SHARED)
  add_library(rushlight::${name} ALIAS ${target})
  foreach(part IN LISTS ARGN)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:rushlight_${part}>)
    target_link_libraries(${target} PRIVATE rushlight_${part})
  endforeach()
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_compile_features(${target} INTERFACE cxx_std_20)
  # Before version 1, a minor release may change the layout of C++ structs.
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name} OUTPUT_NAME ${file_name} LINKER_LANGUAGE CXX LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  if(WIN32)
    set_target_properties(${target} PROPERTIES PREFIX "" RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
                                               ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  elseif(LINUX)
    target_link_options(${target} PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map
                                          LINKER:--as-needed $<$<NOT:$<BOOL:${RUSHLIGHT_SANITIZE}>>:LINKER:-z,defs>)
  endif()
endfunction()

# rushlight_test(NAME [VULKAN] SOURCES ... [USES folder ...] [LINKS library ...])
# One folder of tests/. A test that needs no Vulkan device runs under the sanitizers as well.
function(rushlight_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "VULKAN" "" "SOURCES;USES;LINKS")
  list(TRANSFORM arg_USES PREPEND rushlight_)
  add_executable(${name}_tests ${arg_SOURCES})
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${name}_tests PRIVATE test_support ${arg_USES} ${arg_LINKS})
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
  if(NOT arg_VULKAN)
    set_tests_properties(${name} PROPERTIES LABELS cpu)
    add_dependencies(cpu_tests ${name}_tests)
  endif()
endfunction()
