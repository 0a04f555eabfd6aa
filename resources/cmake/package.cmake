# `cmake --install`, the archive and the .deb. The program embeds its fonts, icons and lessons, so it needs no data folder.
include(GNUInstallDirs)

install(TARGETS sortscope)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY resources/fonts TYPE DOC FILES_MATCHING PATTERN "*.txt")

if(UNIX AND NOT APPLE)
    set(share ${CMAKE_INSTALL_DATAROOTDIR})
    install(FILES resources/linux/sortscope.desktop DESTINATION ${share}/applications)
    install(FILES resources/linux/org.sortscope.sortscope.metainfo.xml DESTINATION ${share}/metainfo)
    install(FILES resources/linux/sortscope.xml DESTINATION ${share}/mime/packages)
    install(FILES resources/icons/sortscope.svg DESTINATION ${share}/icons/hicolor/scalable/apps)

    set(manual ${PROJECT_SOURCE_DIR}/resources/linux/sortscope.1)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manual})
    file(ARCHIVE_CREATE OUTPUT ${PROJECT_BINARY_DIR}/sortscope.1.gz PATHS ${manual} FORMAT raw COMPRESSION GZip)
    install(FILES ${PROJECT_BINARY_DIR}/sortscope.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

# Packs programs for a machine with no root, no Qt and no display.
function(sortscope_archive target name)
    list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE programs)
    add_custom_target(${target} DEPENDS ${ARGN} VERBATIM
        COMMAND ${CMAKE_COMMAND} "-DPROGRAMS=${programs}" -DSTRIP=${CMAKE_STRIP}
            -DARCHIVE=${PROJECT_BINARY_DIR}/${name}-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR}.tar.gz
            -DOFFSCREEN=${QT6_INSTALL_PREFIX}/${QT6_INSTALL_PLUGINS}/platforms/libqoffscreen.so
            -DRECORDER=$<$<TARGET_EXISTS:recorder>:${PROJECT_BINARY_DIR}/lib/sortscope/librecorder.so>
            -P ${PROJECT_SOURCE_DIR}/resources/cmake/archive.cmake)
endfunction()
sortscope_archive(archive sortscope sortscope)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The sortscope project")
set(CPACK_PACKAGE_DESCRIPTION "sortscope runs a sort one kernel launch at a time, on an NVIDIA GPU or on the
CPU, and shows what each pass, barrier and thread did. It exports pictures,
animations and data, and writes worksheets. It also runs your own CUDA with
no GPU, and finds its races and overruns.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Qt loads its plugins at run time, so the scan of libraries misses them. Early releases have SVG's in its library.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, qt6-wayland, qt6-svg-plugins | libqt6svg6 (<< 6.7)")
string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", clang-${SORTSCOPE_LLVM_VERSION}")
# The recorder's libraries come with the driver and the Toolkit, from no fixed package.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${SORTSCOPE_RECORDER_LIBRARIES})
set(CPACK_DEBIAN_PACKAGE_SUGGESTS ffmpeg)
include(CPack)
