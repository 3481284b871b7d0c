# The benchmark's own tools. `tests/bench/run` builds them.
cmake_minimum_required(VERSION 3.18)
project(tilereel_bench LANGUAGES C)
set(CMAKE_C_STANDARD 11)

find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)

add_compile_options(-O2 -Wall -Wextra)
include_directories(../..)

add_executable(generate generate.c logs.c cholesky.c fxt.c paje.c)
target_link_libraries(generate PRIVATE PkgConfig::GLIB)

pkg_check_modules(FXT IMPORTED_TARGET fxt)
if(FXT_FOUND)
  add_executable(floor floor.c)
  target_link_libraries(floor PRIVATE PkgConfig::FXT)
endif()
