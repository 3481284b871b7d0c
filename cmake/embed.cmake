# Text files built into the program. Editing one makes CMake configure again.

# Sets `variable` to the file's bytes as a C initialiser, ending in a NUL.
function(c_bytes variable path)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  file(READ "${path}" hex HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
  set(${variable} "{${bytes} 0}" PARENT_SCOPE)
endfunction()

# Writes the source of presets/presets.h to `output`.
function(embed_presets output)
  set(rows "")
  foreach(path IN LISTS ARGN)
    get_filename_component(name "${path}" NAME_WE)
    c_bytes(bytes "${path}")
    string(APPEND rows "    {\"${name}\", (const char[])${bytes}},\n")
  endforeach()
  file(CONFIGURE OUTPUT "${output}" @ONLY CONTENT
       "#include \"presets/presets.h\"\nconst Preset builtin_presets[] = {\n@rows@    {0, 0}};\n")
endfunction()

# Writes a string for each file to `output`: page.js becomes `const char page_js[]`.
function(embed_strings output)
  set(strings "#include <stddef.h>\n")
  foreach(path IN LISTS ARGN)
    get_filename_component(name "${path}" NAME)
    string(MAKE_C_IDENTIFIER "${name}" name)
    c_bytes(bytes "${path}")
    string(APPEND strings "const char ${name}[] = ${bytes};\n")
  endforeach()
  file(CONFIGURE OUTPUT "${output}" @ONLY CONTENT "@strings@")
endfunction()

# Joins JavaScript modules into one script, since a page that is one file can import nothing. So
# their top-level names must all differ, and only main.js, which comes last, may act as it loads.
function(join_modules output)
  set(modules ${ARGN})
  set(main ${ARGN})
  list(FILTER modules EXCLUDE REGEX "/main\\.js$")
  list(FILTER main INCLUDE REGEX "/main\\.js$")
  set(script "\"use strict\";\n")
  foreach(path IN LISTS modules main)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
    file(READ "${path}" text)
    string(REGEX REPLACE "\nimport [^;]*;" "" text "${text}")
    string(REPLACE "\nexport " "\n" text "${text}")
    string(APPEND script "${text}")
  endforeach()
  file(CONFIGURE OUTPUT "${output}" @ONLY CONTENT "@script@")
endfunction()
