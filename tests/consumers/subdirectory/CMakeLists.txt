# A project that is all C, with a checkout in the folder symshape, and the options set before it.
cmake_minimum_required(VERSION 3.20)
project(app C)
foreach(part IN ITEMS TEXT_READERS RULES_MICROSOFT RULES_ATEN RULES_ML)
  set(SYMSHAPE_${part} OFF)
endforeach()
add_subdirectory(symshape)
add_executable(shapes ../c/shapes.c)
target_link_libraries(shapes PRIVATE symshape::symshape)
