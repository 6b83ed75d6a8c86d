# Gives the target symshape its nanopb: the installed one, or a private copy, as Meson's subproject does.
if(NOT FETCHCONTENT_SOURCE_DIR_SYMSHAPE_NANOPB AND EXISTS "${PROJECT_SOURCE_DIR}/subprojects/nanopb/pb_decode.c")
  set(FETCHCONTENT_SOURCE_DIR_SYMSHAPE_NANOPB "${PROJECT_SOURCE_DIR}/subprojects/nanopb")
endif()

if(SYMSHAPE_NANOPB STREQUAL "system" OR (SYMSHAPE_NANOPB STREQUAL "auto" AND NOT FETCHCONTENT_SOURCE_DIR_SYMSHAPE_NANOPB))
  find_path(SYMSHAPE_NANOPB_INCLUDE_DIR NAMES pb_decode.h nanopb/pb_decode.h)
  find_library(SYMSHAPE_NANOPB_LIBRARY protobuf-nanopb)
  if(SYMSHAPE_NANOPB_INCLUDE_DIR AND SYMSHAPE_NANOPB_LIBRARY)
    target_include_directories(symshape SYSTEM PRIVATE "${SYMSHAPE_NANOPB_INCLUDE_DIR}")
    target_link_libraries(symshape PRIVATE "${SYMSHAPE_NANOPB_LIBRARY}")
    return()
  elseif(SYMSHAPE_NANOPB STREQUAL "system")
    message(FATAL_ERROR "Install nanopb (libnanopb-dev), or configure with -DSYMSHAPE_NANOPB=source.")
  endif()
endif()

# The name is not nanopb, which the parent may have declared. SOURCE_SUBDIR names no folder, so its own build is not run.
include(FetchContent)
symshape_read_setting(url subprojects/nanopb.wrap "^url = (.*)$")
symshape_read_setting(revision subprojects/nanopb.wrap "^revision = (.*)$")
FetchContent_Declare(symshape_nanopb GIT_REPOSITORY "${url}" GIT_TAG "${revision}" SOURCE_SUBDIR none)
FetchContent_MakeAvailable(symshape_nanopb)
FetchContent_GetProperties(symshape_nanopb SOURCE_DIR nanopb)

# Its functions get other names, so that a program can also link a nanopb of its own, with any options.
target_compile_definitions(symshape PRIVATE PB_BUFFER_ONLY)
foreach(name IN ITEMS pb_common pb_decode)
  file(STRINGS "${nanopb}/${name}.h" declarations REGEX "^[a-z_]+ pb_[a-z0-9_]+[(]")
  foreach(declaration IN LISTS declarations)
    string(REGEX MATCH " (pb_[a-z0-9_]+)[(]" declaration "${declaration}")
    target_compile_definitions(symshape PRIVATE ${CMAKE_MATCH_1}=symshape_${CMAKE_MATCH_1})
  endforeach()
  # As C++, it needs no second compiler.
  set_source_files_properties("${nanopb}/${name}.c" PROPERTIES LANGUAGE CXX SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(symshape PRIVATE "${nanopb}/${name}.c")
endforeach()
target_include_directories(symshape BEFORE PRIVATE "${nanopb}")
