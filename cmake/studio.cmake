# Puts the studio's server and page into the command, where civetweb and the page's packages are installed.
option(SINEW_STUDIO "Build the studio, which needs civetweb, Node, and `npm ci` in web/" ON)
find_program(NODE_PROGRAM node)
find_library(CIVETWEB_LIBRARY civetweb)
find_path(CIVETWEB_INCLUDE civetweb.h)
file(GLOB vite CONFIGURE_DEPENDS web/node_modules/vite/bin/vite.js)

target_sources(sinew_app PRIVATE app/studio/command.c)
if(NOT (SINEW_STUDIO AND NODE_PROGRAM AND CIVETWEB_LIBRARY AND CIVETWEB_INCLUDE AND vite))
    message(STATUS "Building without the studio")
    target_sources(sinew_app PRIVATE app/studio/absent.c)
    return()
endif()

set(page ${PROJECT_BINARY_DIR}/page)
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS web/src/*)
add_custom_command(OUTPUT ${page}_files.c
    DEPENDS ${page_sources} web/index.html web/vite.config.js web/package-lock.json cmake/embed.cmake
    COMMAND ${NODE_PROGRAM} ${vite} build --logLevel warn --emptyOutDir --outDir ${page}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${page} -DTABLE=page_files -DOUTPUT=${page}_files.c
            -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/web)

file(GLOB studio_sources CONFIGURE_DEPENDS app/studio/*.c)
list(FILTER studio_sources EXCLUDE REGEX "/(absent|command)\\.c$")
target_sources(sinew_app PRIVATE ${studio_sources} ${page}_files.c)
target_include_directories(sinew_app SYSTEM PRIVATE ${CIVETWEB_INCLUDE})
target_link_libraries(sinew_app PUBLIC ${CIVETWEB_LIBRARY} $<$<PLATFORM_ID:Windows>:ws2_32>)
