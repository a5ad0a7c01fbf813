find_package(GTest REQUIRED)
find_package(ZLIB REQUIRED)

# All that is not a test: oracles, the emulator and the fuzz targets.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp emulator/*.cpp fuzz/*.cpp)
list(FILTER support_sources EXCLUDE REGEX "_test.cpp$")
add_library(test_support STATIC ${support_sources})
warpmatch_unite(test_support ${support_sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC warpmatch_internals command_parts convolution_parts spmv_parts GTest::gtest
  ZLIB::ZLIB ${ZSTD_LIBRARY})

file(GLOB test_sources CONFIGURE_DEPENDS *.cpp fuzz/*_test.cpp hardware/*.cpp)
if(NOT WARPMATCH_HARDWARE)
  list(FILTER test_sources EXCLUDE REGEX "/tests/hardware/[^/]*$")
endif()
add_executable(warpmatch_tests ${test_sources})
warpmatch_program(warpmatch_tests)
warpmatch_unite(warpmatch_tests ${test_sources})
target_link_libraries(warpmatch_tests PRIVATE test_support GTest::gtest_main)
add_dependencies(warpmatch_tests warpmatch_command convolution spmv)
if(WARPMATCH_HARDWARE)
  target_link_libraries(warpmatch_tests PRIVATE array_simulator)
  add_dependencies(warpmatch_tests warpmatch_array)
endif()
include(../cmake/examples_of.cmake)
foreach(page library kernels)
  warpmatch_examples_of(${page} ${PROJECT_BINARY_DIR}/manual ${CMAKE_CURRENT_SOURCE_DIR}/manual_test.cpp)
endforeach()
target_include_directories(warpmatch_tests SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/manual)
set_source_files_properties(emulator/kernels.cpp PROPERTIES COMPILE_OPTIONS
  "-Wno-unknown-pragmas;$<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>;-fno-strict-aliasing")

if(WARPMATCH_SANITISE)
  # Only the library's own branches should guide the fuzzer.
  target_compile_options(test_support PRIVATE -fno-sanitize=fuzzer-no-link)
  target_compile_options(warpmatch_tests PRIVATE -fno-sanitize=fuzzer-no-link)
endif()
if(WARPMATCH_SANITISE STREQUAL "thread")
  # It cannot follow the emulator's fibers, which all run under one lock.
  set_property(SOURCE emulator/block.cpp emulator/kernels.cpp APPEND PROPERTY
    COMPILE_OPTIONS -fno-sanitize=thread -DWM_UNSEEN_JUMPS)
endif()
if(WARPMATCH_SANITISE STREQUAL "address")
  add_executable(warpmatch_fuzz fuzz/libfuzzer/main.cpp)
  warpmatch_program(warpmatch_fuzz)
  target_link_libraries(warpmatch_fuzz PRIVATE test_support -fsanitize=fuzzer)
endif()

find_path(CUDA_INCLUDE_DIR cuda.h HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES include)
if(CUDA_INCLUDE_DIR)
  target_include_directories(warpmatch_tests SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
endif()

add_executable(find_guide ../examples/find_guide.cpp)
target_link_libraries(find_guide PRIVATE warpmatch::warpmatch)
add_test(NAME Example.FindGuide COMMAND find_guide)
set_tests_properties(Example.FindGuide PROPERTIES PASS_REGULAR_EXPRESSION "^0 \\+ 2 9\n1 - 1 8\n$")

# Only links, to show that the library can go into a plugin.
add_library(find_guide_plugin MODULE ../examples/find_guide.cpp)
target_link_libraries(find_guide_plugin PRIVATE warpmatch::warpmatch)

if(WARPMATCH_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py)
  foreach(path IN LISTS python_tests)
    cmake_path(GET path STEM name)
    add_test(NAME Python.${name} COMMAND Python::Interpreter -m pytest --quiet ${path})
    set_tests_properties(Python.${name} PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python TIMEOUT 600)
  endforeach()
endif()

include(GoogleTest)
gtest_discover_tests(warpmatch_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
