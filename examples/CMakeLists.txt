# Builds the example with the Sinew that is installed, or else with one from -DSINEW_GIT=URL.
cmake_minimum_required(VERSION 3.22)
project(rig C)

if(SINEW_GIT)
    include(FetchContent)
    FetchContent_Declare(sinew GIT_REPOSITORY ${SINEW_GIT} GIT_TAG main)
    FetchContent_MakeAvailable(sinew)
else()
    find_package(sinew 0.1 REQUIRED)
endif()

add_executable(rig rig.c)
target_link_libraries(rig PRIVATE sinew::sinew)
