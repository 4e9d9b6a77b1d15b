cmake_minimum_required(VERSION 3.22)
project(sinew VERSION 0.1.0 DESCRIPTION "Rigs, animates and converts 3D models, offline" LANGUAGES C CXX)

option(SINEW_COMMAND "Build the command as well as the library" ${PROJECT_IS_TOP_LEVEL})
option(SINEW_TESTS "Build the unit tests, which need Criterion, and take warnings for errors" OFF)
option(SINEW_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(SINEW_SANITIZE_THREADS "Build with the thread sanitizer" OFF)
option(SINEW_FUZZ "Build the fuzzers, which need Clang" OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo or Debug" FORCE)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})
# Our own bugs assert in every build.
set(CMAKE_C_FLAGS_RELEASE "-O3")
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g")
# Without contraction, the same source gives the same bytes wherever it is inlined or vectorised.
add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off -fno-math-errno)
if(SINEW_TESTS)
    add_compile_options(-Werror -Wno-error=deprecated-declarations) # a newer library must not fail the tests
endif()
if(SINEW_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    # The checks that are turned off find little that the address sanitizer does not, and are slow to build and run.
    add_compile_options(${sanitizers} -fno-sanitize=null,object-size,pointer-overflow -fno-omit-frame-pointer)
    set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O1 -g1")
    add_link_options(${sanitizers})
elseif(SINEW_SANITIZE_THREADS)
    add_compile_options(-fsanitize=thread)
    set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O1 -g1")
    add_link_options(-fsanitize=thread)
endif()
if(SINEW_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
pkg_check_modules(PACKAGES REQUIRED IMPORTED_TARGET cgif expat json-c libturbojpeg libuv libwebp libwebpmux libxxhash libzip spng stb zlib)
find_package(meshoptimizer REQUIRED)
find_package(embree REQUIRED)
find_path(DRACO_INCLUDE draco/compression/decode.h REQUIRED) # its pkg-config file in Debian 13 has relative paths
find_library(DRACO_LIBRARY draco REQUIRED)
find_path(SUITESPARSE_INCLUDE ldl.h PATH_SUFFIXES suitesparse REQUIRED)
find_library(AMD_LIBRARY amd REQUIRED)
find_library(LDL_LIBRARY ldl REQUIRED) # LGPL: the shared library, never the archive

file(GLOB_RECURSE data_files CONFIGURE_DEPENDS data/*)
add_custom_command(OUTPUT builtin_files.c DEPENDS ${data_files} cmake/embed.cmake
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/data -DOUTPUT=builtin_files.c
            -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)

# Every object of the library with its private headers, for the command, the tests and the tools.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c src/*.cpp)
add_library(sinew_core OBJECT ${core_sources} builtin_files.c)
target_include_directories(sinew_core PUBLIC src include)
target_include_directories(sinew_core SYSTEM PUBLIC ${DRACO_INCLUDE} ${SUITESPARSE_INCLUDE})
target_link_libraries(sinew_core PUBLIC PkgConfig::PACKAGES meshoptimizer::meshoptimizer embree
    ${DRACO_LIBRARY} ${AMD_LIBRARY} ${LDL_LIBRARY} m)
target_compile_definitions(sinew_core PRIVATE SINEW_BUILDING SINEW_VERSION="${PROJECT_VERSION}")

add_library(sinew SHARED)
add_library(sinew::sinew ALIAS sinew)
target_include_directories(sinew PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(sinew PRIVATE sinew_core)
set_target_properties(sinew PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

if(SINEW_COMMAND)
    include(cmake/command.cmake)
endif()

file(GLOB unit_sources CONFIGURE_DEPENDS tests/unit/*.c)
if(SINEW_TESTS AND unit_sources)
    pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
    add_executable(sinew-unit ${unit_sources})
    target_link_libraries(sinew-unit PRIVATE sinew_core PkgConfig::CRITERION)
    target_compile_definitions(sinew-unit PRIVATE SINEW_SOURCE="${PROJECT_SOURCE_DIR}")
endif()

if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    add_executable(rig-example examples/rig.c)
    target_link_libraries(rig-example PRIVATE sinew)
    file(GLOB tools CONFIGURE_DEPENDS tools/*/CMakeLists.txt)
    foreach(tool ${tools})
        cmake_path(GET tool PARENT_PATH folder)
        add_subdirectory(${folder})
    endforeach()
    include(cmake/install.cmake)
endif()
