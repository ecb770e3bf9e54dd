pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET GLOBAL libzstd)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET GLOBAL libcjson)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET GLOBAL libpng)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

glreel_module(glreel_base FOLDERS base USES PkgConfig::PNG PkgConfig::CJSON PkgConfig::XXHASH m)
target_compile_definitions(glreel_base PRIVATE GLREEL_VERSION="${PROJECT_VERSION}")

set(api ${CMAKE_CURRENT_SOURCE_DIR}/api)
file(GLOB description CONFIGURE_DEPENDS api/*.api api/*.py)
set(generated ${PROJECT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/api_tables.c ${generated}/api_extensions.h ${generated}/api_settings.h
         ${generated}/glreel/constants.h ${generated}/glreel/opcodes.h ${generated}/glreel/settings.h
         ${generated}/api_plain_calls.h ${generated}/api.json
  COMMAND Python3::Interpreter -B ${api}/generate.py ${generated}
  DEPENDS ${description}
  VERBATIM)

glreel_module(glreel_api FOLDERS api SOURCES ${generated}/api_tables.c USES glreel_base)
target_include_directories(glreel_api PUBLIC ${generated})

# The generated public headers alone.
add_library(glreel_constants INTERFACE)
target_include_directories(glreel_constants INTERFACE ${generated})
add_dependencies(glreel_constants glreel_api)

glreel_module(glreel_format FOLDERS codec container USES glreel_api PkgConfig::ZSTD)

# Decoding speed rests on these loops being vectorised and inlined.
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT GLREEL_SANITIZE AND NOT GLREEL_FUZZ)
  target_compile_options(glreel_format PRIVATE -O3)
endif()

add_subdirectory(spector)
