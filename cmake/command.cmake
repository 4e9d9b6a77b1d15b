# The command, and the Blender add-on that runs it.

# The command has the library's objects in it: it runs from wherever it is copied to, and starts sooner.
pkg_check_modules(FRONT_PACKAGES REQUIRED IMPORTED_TARGET sqlite3)
find_library(CSV_LIBRARY csv REQUIRED) # LGPL too
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS app/*.c)
list(FILTER cli_sources EXCLUDE REGEX "/app/(studio/[^/]*|cli/main.c)$")
add_library(sinew_app OBJECT ${cli_sources}) # all but `main`, for the fuzzers and the sweep too
target_include_directories(sinew_app PUBLIC app)
target_link_libraries(sinew_app PUBLIC sinew_core PkgConfig::FRONT_PACKAGES ${CSV_LIBRARY})
add_executable(sinew-cli app/cli/main.c)
target_link_libraries(sinew-cli PRIVATE sinew_app sinew_core)
set_target_properties(sinew-cli PROPERTIES OUTPUT_NAME sinew)
include(cmake/studio.cmake)

if(WIN32)
    enable_language(RC)
    configure_file(cmake/windows/sinew.rc.in sinew.rc)
    target_sources(sinew-cli PRIVATE ${PROJECT_BINARY_DIR}/sinew.rc)
    # The stack that other systems give; and MinGW's switch for expanding wildcards, which Windows' shells leave alone.
    execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=CRT_glob.o OUTPUT_VARIABLE wildcards
        OUTPUT_STRIP_TRAILING_WHITESPACE)
    target_link_options(sinew-cli PRIVATE LINKER:--stack,8388608 ${wildcards})
endif()

file(GLOB_RECURSE addon_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/blender blender/*.py blender/*.toml)
list(TRANSFORM addon_files PREPEND blender/ OUTPUT_VARIABLE addon_sources)
add_custom_command(OUTPUT sinew-blender.zip DEPENDS ${addon_sources} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/blender
    COMMAND ${CMAKE_COMMAND} -E tar cf ${PROJECT_BINARY_DIR}/sinew-blender.zip --format=zip ${addon_files})
add_custom_target(sinew-addon ALL DEPENDS sinew-blender.zip)
