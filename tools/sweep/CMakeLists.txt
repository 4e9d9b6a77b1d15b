if(SINEW_COMMAND AND CMAKE_SYSTEM_NAME STREQUAL Linux)
    add_library(sinew_line OBJECT line.c)
    target_include_directories(sinew_line PUBLIC ${PROJECT_SOURCE_DIR}/tools)
    target_link_libraries(sinew_line PUBLIC sinew_app)

    add_executable(sinew-sweep sweep.c)
    target_link_libraries(sinew-sweep PRIVATE sinew_line sinew_app sinew_core)
    target_link_options(sinew-sweep PRIVATE LINKER:--wrap=calloc,--wrap=uv_fs_unlink,--wrap=uv_fs_rmdir)
endif()
