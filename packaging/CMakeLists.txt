# `cmake --install`, and the Debian package that `cpack` makes.

include(GNUInstallDirs)

# Libraries from a conda environment or a home folder are found with no LD_LIBRARY_PATH.
set_target_properties(tilereel PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS tilereel)

add_custom_command(OUTPUT tilereel.1
  COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/manual.sh $<TARGET_FILE:tilereel> tilereel.1
  DEPENDS tilereel manual.sh VERBATIM)
add_custom_target(manual ALL DEPENDS tilereel.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tilereel.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash RENAME tilereel
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples
  DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT
  "Tilereel maintainers <maintainers@users.noreply.tilereel.example>")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "tilereel reads the trace of a StarPU or MPI run, and shows which tiles each
memory held, loaded and evicted: as a movie, a figure or a table.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS fonts-inter)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
  GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(CPack)
