# For FetchContent and add_subdirectory. The project's own build is Meson's.
cmake_minimum_required(VERSION 3.20...3.25)
project(symshape LANGUAGES CXX)
include(packaging/library.cmake)
