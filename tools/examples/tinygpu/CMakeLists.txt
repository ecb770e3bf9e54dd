# A project of its own. It needs the headers of an installed glreel, and none of its libraries.
cmake_minimum_required(VERSION 3.21)
project(tinygpu LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(NOT TARGET glreel::headers)
  find_package(glreel REQUIRED)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(tinygpu MODULE ${sources})
target_link_libraries(tinygpu PRIVATE glreel::headers m)
# Nothing reads errno, and without it a square root is one instruction.
target_compile_options(tinygpu PRIVATE -fno-math-errno)
set_target_properties(tinygpu PROPERTIES PREFIX "" C_STANDARD 11 C_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
