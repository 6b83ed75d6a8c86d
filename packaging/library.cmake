# The target symshape::symshape, built from this checkout. The options are Meson's: -Dgmp=none is -DSYMSHAPE_GMP=none.
set(SYMSHAPE_GMP system CACHE STRING "system: the installed GMP. none: our own arithmetic, which is free of the LGPL.")
set(SYMSHAPE_NANOPB auto CACHE STRING "system: the installed nanopb. source: a private one. auto: whichever is there.")
if(NOT SYMSHAPE_GMP MATCHES "^(system|none)$")
  message(FATAL_ERROR "SYMSHAPE_GMP is '${SYMSHAPE_GMP}'; it must be system or none.")
elseif(NOT SYMSHAPE_NANOPB MATCHES "^(auto|system|source)$")
  message(FATAL_ERROR "SYMSHAPE_NANOPB is '${SYMSHAPE_NANOPB}'; it must be auto, system or source.")
endif()

# symshape_read_setting(VARIABLE FILE PATTERN): the pattern's group, on the file's first line that matches.
function(symshape_read_setting variable file pattern)
  file(STRINGS "${file}" line REGEX "${pattern}" LIMIT_COUNT 1)
  string(REGEX MATCH "${pattern}" line "${line}")
  set(${variable} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

add_library(symshape)
add_library(symshape::symshape ALIAS symshape)
target_include_directories(symshape PUBLIC lib/include ir/include infer/include PRIVATE lib/src ir/src infer/src)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" lib/src/*.cpp ir/src/*.cpp infer/src/*.cpp)
file(STRINGS packaging/optional-parts.txt parts REGEX "^[a-z]")
foreach(part IN LISTS parts)
  string(REGEX MATCH "([^ ]+) +([^ ]+) +([^ ]+)" part "${part}")
  string(TOUPPER "SYMSHAPE_${CMAKE_MATCH_1}" name)
  option(${name} "Build this part of symshape" ON)
  if(NOT ${name})
    target_compile_definitions(symshape PUBLIC ${CMAKE_MATCH_2})
    list(FILTER sources EXCLUDE REGEX "${CMAKE_MATCH_3}")
  endif()
endforeach()
target_sources(symshape PRIVATE ${sources})

# A project that is all C knows no C++ features.
get_directory_property(project_has_cxx DIRECTORY "${CMAKE_SOURCE_DIR}" DEFINITION CMAKE_CXX_COMPILER_LOADED)
if(project_has_cxx)
  target_compile_features(symshape PUBLIC cxx_std_20)
else()
  target_compile_features(symshape PRIVATE cxx_std_20)
endif()

symshape_read_setting(version meson.build "^  version: '(.*)',$")
symshape_read_setting(soversion meson.build "^  soversion: '(.*)',$")
set_target_properties(symshape PROPERTIES
  VERSION ${version} SOVERSION ${soversion} CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
  DEFINE_SYMBOL SYMSHAPE_BUILDING_DLL
)
if(NOT MSVC)
  target_compile_options(symshape PRIVATE
    -fno-exceptions -fno-rtti -ffunction-sections -fdata-sections $<$<CONFIG:MinSizeRel>:-fno-asynchronous-unwind-tables>
  )
endif()
if(BUILD_SHARED_LIBS AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  target_link_options(symshape PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map")
endif()

if(SYMSHAPE_GMP STREQUAL "none")
  target_compile_definitions(symshape PRIVATE SYMSHAPE_NO_GMP)
else()
  find_path(SYMSHAPE_GMP_INCLUDE_DIR gmp.h)
  find_library(SYMSHAPE_GMP_LIBRARY gmp)
  if(NOT SYMSHAPE_GMP_INCLUDE_DIR OR NOT SYMSHAPE_GMP_LIBRARY)
    message(FATAL_ERROR "Install GMP (libgmp-dev), or configure with -DSYMSHAPE_GMP=none.")
  endif()
  target_include_directories(symshape SYSTEM PRIVATE "${SYMSHAPE_GMP_INCLUDE_DIR}")
  target_link_libraries(symshape PRIVATE "${SYMSHAPE_GMP_LIBRARY}")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/nanopb.cmake")
