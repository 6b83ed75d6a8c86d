# NANOPB is the folder of the program's own nanopb.
cmake_minimum_required(VERSION 3.16)
project(own_nanopb C)
if(NOT TARGET symshape::symshape)
  find_package(symshape 0.2 REQUIRED)
endif()
add_executable(own_nanopb main.c ${NANOPB}/pb_common.c ${NANOPB}/pb_decode.c)
target_include_directories(own_nanopb PRIVATE ${NANOPB})
target_link_libraries(own_nanopb PRIVATE symshape::symshape)
