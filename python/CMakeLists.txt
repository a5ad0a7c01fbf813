find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
if(NOT SKBUILD)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endif()
find_package(nanobind CONFIG REQUIRED)

# nanobind's own sources get none of the project's warnings.
get_directory_property(warnings COMPILE_OPTIONS)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")

file(GLOB module_sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS ${module_sources})
warpmatch_unite(_core ${module_sources})
target_compile_options(_core PRIVATE ${warnings} $<$<CONFIG:Release>:-O2>)
# Other modules may hold other releases of the same libraries.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
target_link_libraries(_core PRIVATE warpmatch)

if(NOT SKBUILD)
  # The package, for PYTHONPATH=build/python.
  set(package ${CMAKE_CURRENT_BINARY_DIR}/warpmatch)
  set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
  file(MAKE_DIRECTORY ${package})
  file(GLOB package_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/warpmatch warpmatch/*.py* warpmatch/py.typed)
  foreach(name IN LISTS package_files)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/warpmatch/${name} ${package}/${name} SYMBOLIC)
  endforeach()
  return()
endif()

# auditwheel packs only what is linked, so a wheel links the library that is otherwise opened by name.
foreach(target _core warpmatch_command)
  target_link_libraries(${target} PRIVATE
    "-Wl,--push-state,--no-as-needed,$<TARGET_FILE:simdjson::simdjson>,--pop-state")
endforeach()
install(TARGETS _core DESTINATION warpmatch COMPONENT wheel)
install(TARGETS warpmatch_command DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)

# The notices of what the wheel holds, where the system has them.
foreach(library libdeflate libfmt libhwy libisal libsimdjson libutf8proc libzstd)
  install(FILES /usr/share/doc/${library}-dev/copyright DESTINATION ${SKBUILD_METADATA_DIR}/licenses RENAME ${library}
    COMPONENT wheel OPTIONAL)
endforeach()
file(GLOB notice ${NB_DIR}/../nanobind-*.dist-info/licenses/LICENSE)
if(notice)
  install(FILES ${notice} DESTINATION ${SKBUILD_METADATA_DIR}/licenses RENAME nanobind COMPONENT wheel)
endif()
