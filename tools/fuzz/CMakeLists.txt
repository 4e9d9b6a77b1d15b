if(SINEW_FUZZ)
    # Tracing each comparison finds a parser's keywords. In geometry it finds nothing, and takes most of the time.
    set(geometry ${core_sources})
    list(FILTER geometry INCLUDE REGEX "/src/(body|geom|image|math|measure|pose|render|skin|surface)/")
    set_source_files_properties(${geometry} TARGET_DIRECTORY sinew_core
        PROPERTIES COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)
    foreach(target models forms options meshes)
        add_executable(fuzz-${target} ${target}.c trial.c mutate.c)
        target_link_libraries(fuzz-${target} PRIVATE sinew_line sinew_app sinew_core)
        target_link_options(fuzz-${target} PRIVATE -fsanitize=fuzzer)
    endforeach()
endif()
