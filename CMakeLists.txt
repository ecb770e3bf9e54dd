cmake_minimum_required(VERSION 3.21)
project(glreel VERSION 0.1.0 LANGUAGES C DESCRIPTION "Record WebGL and replay it without a browser")

option(GLREEL_TESTS "Build the tests and benchmarks (needs Criterion)" OFF)
option(GLREEL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(GLREEL_FUZZ "Build the libFuzzer targets (needs Clang; implies GLREEL_SANITIZE)" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
add_compile_options(-Wall -Wextra -Werror -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -Wformat=2 -Wno-format-nonliteral -Wno-missing-field-initializers)
if(GLREEL_SANITIZE OR GLREEL_FUZZ)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -g1 -O1)
  add_link_options(-fsanitize=address,undefined)
endif()
if(GLREEL_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
include(tools/cmake/modules.cmake)

# Any part may include any public header. Which parts it links is what USES says.
set(GLREEL_PUBLIC_FOLDERS capture-format/include proxy/include replay/include tools/include)
include_directories(${GLREEL_PUBLIC_FOLDERS})

add_subdirectory(capture-format)
add_subdirectory(js-shim)
add_subdirectory(proxy)
add_subdirectory(replay)
add_subdirectory(tools)

if(GLREEL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
