# Each test_*.c is a GLib test program; each test_*.py drives the built tilereel through pytest.

file(GLOB programs CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS programs)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE cli strict)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

find_program(PYTEST NAMES pytest-3 pytest)
if(NOT PYTEST)
  message(STATUS "pytest was not found: the tests written in Python will fail to start")
endif()
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME ${name} COMMAND ${PYTEST} -q -rs -p no:cacheprovider ${script})
  set_tests_properties(${name} PROPERTIES TIMEOUT 1500 ENVIRONMENT
    "TILEREEL=$<TARGET_FILE:tilereel>;TILEREEL_SANITIZE=${TILEREEL_SANITIZE};PYTHONDONTWRITEBYTECODE=1")
endforeach()

add_subdirectory(fuzz)
