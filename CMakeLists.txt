cmake_minimum_required(VERSION 3.25)
project(warpmatch VERSION 0.1.0 LANGUAGES CXX)

option(WARPMATCH_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(WARPMATCH_BENCH "Build the benchmarks, which need Hyperscan, edlib, WFA2 and parasail" OFF)
option(WARPMATCH_PYTHON "Build the Python module, which needs nanobind" OFF)
option(WARPMATCH_HARDWARE "Build the FPGA design's driver and simulator, which need Verilator" OFF)
option(WARPMATCH_WERROR "Treat warnings as errors" OFF)
set(WARPMATCH_SANITISE "" CACHE STRING "With Clang: address, which also builds the fuzzer, or thread")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion $<$<BOOL:${WARPMATCH_WERROR}>:-Werror>)

include(cmake/dependencies.cmake)
include(cmake/kernel_text.cmake)
include(cmake/sanitise.cmake)
include(cmake/unity.cmake)
include(GNUInstallDirs)

file(GLOB device_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src src/core/* src/gpu/kernels/*
  src/textbook/searches.hpp)
list(JOIN device_sources "," device_list)
list(TRANSFORM device_sources PREPEND ${PROJECT_SOURCE_DIR}/src/)
add_custom_command(
  OUTPUT embedded_sources.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/src -DFILES=${device_list} -DOUTPUT=embedded_sources.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/embed_sources.cmake
  DEPENDS ${device_sources} cmake/embed_sources.cmake
  VERBATIM)

# What the library's own sources, and tests of them, compile with.
add_library(warpmatch_internals INTERFACE)
target_include_directories(warpmatch_internals INTERFACE src)
target_include_directories(warpmatch_internals SYSTEM INTERFACE ${ISAL_INCLUDE_DIR} ${DEFLATE_INCLUDE_DIR}
  ${ZSTD_INCLUDE_DIR} ${UTF8PROC_INCLUDE_DIR} $<TARGET_PROPERTY:simdjson::simdjson,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(warpmatch_internals INTERFACE warpmatch_highway fmt::fmt-header-only)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
add_library(warpmatch STATIC ${library_sources} embedded_sources.cpp)
warpmatch_unite(warpmatch ${library_sources})
add_library(warpmatch::warpmatch ALIAS warpmatch)
set_target_properties(warpmatch PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(warpmatch PRIVATE -fno-semantic-interposition)
target_compile_features(warpmatch PUBLIC cxx_std_20)
target_include_directories(warpmatch PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(warpmatch
  PRIVATE $<BUILD_INTERFACE:warpmatch_internals> ${ISAL_LIBRARY} ${DEFLATE_LIBRARY} ${ZSTD_LIBRARY} ${UTF8PROC_LIBRARY}
          Threads::Threads ${CMAKE_DL_LIBS})
set_source_files_properties(src/search/devices.cpp PROPERTIES COMPILE_DEFINITIONS WARPMATCH_VERSION="${PROJECT_VERSION}")
set_source_files_properties(src/io/json_lines.cpp PROPERTIES COMPILE_DEFINITIONS
  WARPMATCH_SIMDJSON="$<TARGET_SONAME_FILE_NAME:simdjson::simdjson>")

# Loading libstdc++ would take longer than a small search.
function(warpmatch_program target)
  target_link_libraries(${target} PRIVATE warpmatch)
  if(NOT WARPMATCH_SANITISE)
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc)
  endif()
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER command_sources EXCLUDE REGEX "/main.cpp$")
add_library(command_parts STATIC ${command_sources})
warpmatch_unite(command_parts ${command_sources})
target_include_directories(command_parts INTERFACE cli)
target_link_libraries(command_parts PUBLIC warpmatch)
target_compile_options(command_parts PUBLIC $<$<CONFIG:Release>:-O1>) # No loop of its own is hot.
add_executable(warpmatch_command cli/main.cpp)
target_link_libraries(warpmatch_command PRIVATE command_parts)
set_target_properties(warpmatch_command PROPERTIES OUTPUT_NAME warpmatch)
warpmatch_program(warpmatch_command)

# The command writes its own man page and completions, from its tables of options.
set(generated_kinds man bash zsh fish)
set(generated_names warpmatch.1 warpmatch _warpmatch warpmatch.fish)
set(generated_folders ${CMAKE_INSTALL_MANDIR}/man1 ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
  ${CMAKE_INSTALL_DATADIR}/zsh/site-functions ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
foreach(kind name folder IN ZIP_LISTS generated_kinds generated_names generated_folders)
  add_custom_command(TARGET warpmatch_command POST_BUILD COMMAND warpmatch_command --generate ${kind} > share/${name})
  install(FILES ${PROJECT_BINARY_DIR}/share/${name} DESTINATION ${folder})
endforeach()

install(TARGETS warpmatch_command)
install(TARGETS warpmatch EXPORT warpmatch-targets)
install(DIRECTORY include/warpmatch TYPE INCLUDE)
install(EXPORT warpmatch-targets NAMESPACE warpmatch:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/warpmatch)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(warpmatch-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/warpmatch-config.cmake ${PROJECT_BINARY_DIR}/warpmatch-config-version.cmake
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/warpmatch)

if(PROJECT_IS_TOP_LEVEL OR WARPMATCH_TESTS OR WARPMATCH_BENCH OR WARPMATCH_HARDWARE)
  add_subdirectory(examples EXCLUDE_FROM_ALL)
endif()
if(WARPMATCH_PYTHON)
  add_subdirectory(python)
endif()
if(WARPMATCH_HARDWARE)
  add_subdirectory(hardware)
endif()
if(WARPMATCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(WARPMATCH_BENCH)
  add_subdirectory(bench)
endif()
