# What the fitting scripts load: `cmake --build build --target sinew-probe`.
add_library(sinew-probe MODULE EXCLUDE_FROM_ALL probe.c)
target_link_libraries(sinew-probe PRIVATE sinew_core)
set_target_properties(sinew-probe PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
