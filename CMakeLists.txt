cmake_minimum_required(VERSION 3.20)
project(sinew VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wshadow -Werror -ffp-contract=off -fno-math-errno)

find_package(PkgConfig REQUIRED)
pkg_check_modules(UV REQUIRED IMPORTED_TARGET libuv)

file(GLOB_RECURSE SINEW_SOURCES CONFIGURE_DEPENDS src/*.c src/*.cpp)
add_library(sinew_core OBJECT ${SINEW_SOURCES})
target_include_directories(sinew_core PUBLIC src include)
target_link_libraries(sinew_core PUBLIC PkgConfig::UV m)
