# unit/ tests the code from inside, and cli/ drives the built tilereel. Each test_*.c is a GLib test
# program, and each test_*.py is run by pytest.

# A sanitizer's own exit status is 1, which a test would take for a clean refusal.
set(environment
  TILEREEL=$<TARGET_FILE:tilereel>
  TILEREEL_SANITIZE=${TILEREEL_SANITIZE}
  TILEREEL_WITHOUT=${built_without}
  PYTHONDONTWRITEBYTECODE=1
  PYTEST_DISABLE_PLUGIN_AUTOLOAD=1
  G_DEBUG=fatal-criticals
  G_SLICE=always-malloc
  ASAN_OPTIONS=exitcode=99
  TSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/races.supp
  LSAN_OPTIONS=print_suppressions=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp
  UBSAN_OPTIONS=exitcode=99:print_stacktrace=1)

file(GLOB programs CONFIGURE_DEPENDS unit/test_*.c)
foreach(source IN LISTS programs)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE cli strict)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 1500 ENVIRONMENT "${environment}")
endforeach()

# Debian's pytest-3 runs under Debian's Python, which has the packages of scripts/packages.txt.
find_program(PYTEST NAMES pytest-3 pytest)
if(NOT PYTEST)
  message(STATUS "pytest was not found: the tests written in Python will fail to start")
endif()
file(GLOB scripts CONFIGURE_DEPENDS unit/test_*.py cli/test_*.py)
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME ${name} COMMAND ${PYTEST} -q -rsfE -p no:cacheprovider ${script})
  set_tests_properties(${name} PROPERTIES TIMEOUT 1500 ENVIRONMENT "${environment}"
    SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
endforeach()

# The longest start first, so that none is left running alone at the end.
set_tests_properties(test_damage test_export test_movies test_page_answers test_page_controls
  test_releases test_truth PROPERTIES COST 30)

add_subdirectory(fuzz)
