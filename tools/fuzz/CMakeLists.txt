# The tests compile the fuzzers with any compiler, so that they cannot fall behind the code that they call.
if(SINEW_FUZZ OR (SINEW_TESTS AND SINEW_COMMAND AND CMAKE_SYSTEM_NAME STREQUAL Linux))
    add_library(fuzz_common OBJECT trial.c mutate.c)
    target_link_libraries(fuzz_common PUBLIC sinew_line)
    foreach(target models forms options meshes)
        add_library(fuzz_${target} OBJECT ${target}.c)
        target_link_libraries(fuzz_${target} PUBLIC fuzz_common)
        if(SINEW_FUZZ)
            add_executable(fuzz-${target})
            target_link_libraries(fuzz-${target} PRIVATE fuzz_${target} fuzz_common sinew_line sinew_app sinew_core)
            target_link_options(fuzz-${target} PRIVATE -fsanitize=fuzzer)
        endif()
    endforeach()
endif()

if(SINEW_FUZZ)
    # Tracing each comparison finds a parser's keywords. In geometry it finds nothing, and takes most of the time.
    set(geometry ${core_sources})
    list(FILTER geometry INCLUDE REGEX "/src/(body|geom|image|math|measure|pose|render|skin|surface)/")
    set_source_files_properties(${geometry} TARGET_DIRECTORY sinew_core
        PROPERTIES COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)
endif()
