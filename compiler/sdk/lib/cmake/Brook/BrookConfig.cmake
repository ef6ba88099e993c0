# find_package(Brook) gives the library Brook::brook, and this function:
#
#   brook_target_kernels(TARGET FILE.br...)   compiles each file into the target, whose sources can then
#                                             include "FILE.h"

get_filename_component(BROOK_ROOT "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
find_program(BROOK_BRCC brcc PATHS "${BROOK_ROOT}/bin" NO_DEFAULT_PATH)
find_library(BROOK_LIBRARY brook PATHS "${BROOK_ROOT}/sdk/lib" NO_DEFAULT_PATH)

if(NOT TARGET Brook::brook)
  add_library(Brook::brook UNKNOWN IMPORTED)
  set_target_properties(Brook::brook PROPERTIES
    IMPORTED_LOCATION "${BROOK_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${BROOK_ROOT}/include")
endif()

function(brook_target_kernels target)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_kernels")
  foreach(file IN LISTS ARGN)
    get_filename_component(source "${file}" ABSOLUTE)
    get_filename_component(beside "${source}" DIRECTORY)
    get_filename_component(name "${source}" NAME_WLE)
    add_custom_command(
      OUTPUT "${folder}/${name}.cpp" "${folder}/${name}.h"
      COMMAND "${BROOK_BRCC}" -o "${folder}/${name}" "${source}"
      DEPENDS "${source}" "${BROOK_BRCC}"
      VERBATIM)
    target_sources(${target} PRIVATE "${folder}/${name}.cpp" "${folder}/${name}.h")
    target_include_directories(${target} PRIVATE "${folder}" "${beside}")
  endforeach()
  target_link_libraries(${target} PRIVATE Brook::brook)
endfunction()
