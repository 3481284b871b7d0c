cmake_minimum_required(VERSION 3.20)
project(tilereel VERSION 1.2.0 LANGUAGES C
        DESCRIPTION "Movies of where a task-based run keeps its data")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(TILEREEL_FXT "Read FxT files, if libfxt is there" ON)
option(TILEREEL_OTF2 "Read OTF2 archives, if libotf2 is there" ON)
option(TILEREEL_WERROR "Treat warnings in the source as errors" OFF)
option(TILEREEL_FUZZ "Link the fuzz targets with clang's libFuzzer" OFF)
set(TILEREEL_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(TILEREEL_SANITIZE)
  add_compile_options(-fsanitize=${TILEREEL_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${TILEREEL_SANITIZE})
endif()
if(TILEREEL_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.68)
pkg_check_modules(ARCHIVE REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(DRAWING REQUIRED IMPORTED_TARGET pangocairo pangoft2 fontconfig cairo libpng zlib)
pkg_check_modules(FFMPEG REQUIRED IMPORTED_TARGET libavformat libavcodec libavutil)

# For a library of one C file, which may have been built by hand and so have no .pc file.
function(find_small_library name header)
  find_library(${name}_LIBRARY ${name})
  find_path(${name}_INCLUDE_DIR ${header})
  if(NOT ${name}_LIBRARY OR NOT ${name}_INCLUDE_DIR)
    message(FATAL_ERROR "lib${name} was not found; docs/installing.md says how to get it")
  endif()
  add_library(${name} UNKNOWN IMPORTED)
  set_target_properties(${name} PROPERTIES
    IMPORTED_LOCATION ${${name}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
endfunction()
find_small_library(csv csv.h)
find_small_library(inih ini.h)

add_library(strict INTERFACE)
target_compile_options(strict INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wundef
  -Wvla -Wwrite-strings -Wpointer-arith $<$<BOOL:${TILEREEL_WERROR}>:-Werror>)

# A folder's files are its library, so a new reader, view or output needs no line here.
function(add_layer name)
  list(TRANSFORM ARGN APPEND "/*.c" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PRIVATE strict)
endfunction()

add_layer(replay base replay)
target_include_directories(replay PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(replay PUBLIC _GNU_SOURCE TILEREEL_VERSION="${PROJECT_VERSION}"
  GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68 GLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_68)
target_link_libraries(replay PUBLIC PkgConfig::GLIB m PRIVATE PkgConfig::ARCHIVE csv inih)
include(CheckSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES inih)
check_symbol_exists(ini_max_line ini.h HAVE_INI_SETTINGS)
target_compile_definitions(replay PRIVATE $<$<BOOL:${HAVE_INI_SETTINGS}>:HAVE_INI_SETTINGS>)

set(OTF2_LEAST ">=3.0")
foreach(optional IN ITEMS FXT OTF2)
  string(TOLOWER ${optional} module)
  if(TILEREEL_${optional})
    pkg_check_modules(${optional} IMPORTED_TARGET ${module}${${optional}_LEAST})
  endif()
  if(TILEREEL_${optional} AND ${optional}_FOUND)
    target_compile_definitions(replay PUBLIC HAVE_${optional})
    target_link_libraries(replay PUBLIC PkgConfig::${optional})
  else()
    string(APPEND built_without " ${module}")
    message(NOTICE "Building without lib${module}: ${optional} traces will not be read")
  endif()
endforeach()

include(cmake/embed.cmake)
file(GLOB presets CONFIGURE_DEPENDS presets/*.ini)
embed_presets(${PROJECT_BINARY_DIR}/presets.c ${presets})
file(GLOB modules CONFIGURE_DEPENDS render/page/web/*.js)
join_modules(${PROJECT_BINARY_DIR}/page.js ${modules})
embed_strings(${PROJECT_BINARY_DIR}/page.c ${PROJECT_BINARY_DIR}/page.js
  ${PROJECT_SOURCE_DIR}/render/page/web/page.html ${PROJECT_SOURCE_DIR}/render/page/web/page.css)

add_layer(render layouts render)
target_sources(render PRIVATE ${PROJECT_BINARY_DIR}/presets.c ${PROJECT_BINARY_DIR}/page.c)
target_link_libraries(render PUBLIC replay PkgConfig::DRAWING PkgConfig::JANSSON PkgConfig::FFMPEG)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.c)
list(REMOVE_ITEM cli_sources ${PROJECT_SOURCE_DIR}/cli/main.c)
add_library(cli STATIC ${cli_sources})
target_link_libraries(cli PUBLIC render PRIVATE strict)

add_executable(tilereel cli/main.c)
target_link_libraries(tilereel PRIVATE cli strict)

add_subdirectory(packaging)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
