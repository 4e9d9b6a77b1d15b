file(GLOB sample_sources CONFIGURE_DEPENDS *.c anatomy/*.c)
list(FILTER sample_sources EXCLUDE REGEX "/main\\.c$")
add_library(sinew_samples STATIC ${sample_sources})
target_include_directories(sinew_samples PUBLIC ${PROJECT_SOURCE_DIR}/tools)
# Only the core's headers and dependencies: a program links the core's objects itself.
target_include_directories(sinew_samples PRIVATE $<TARGET_PROPERTY:sinew_core,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(sinew_samples PRIVATE PkgConfig::PACKAGES meshoptimizer::meshoptimizer)

add_executable(sinew-samples main.c)
target_link_libraries(sinew-samples PRIVATE sinew_samples sinew_core)

if(TARGET sinew-unit)
    target_link_libraries(sinew-unit PRIVATE sinew_samples)
endif()
