find_program(ESBUILD esbuild REQUIRED)

set(api ${PROJECT_SOURCE_DIR}/capture-format/api)
set(bundle ${CMAKE_CURRENT_BINARY_DIR}/glreel.js)
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS src/*.js)

add_custom_command(
  OUTPUT ${bundle}
  COMMAND ${ESBUILD} ${CMAKE_CURRENT_SOURCE_DIR}/src/main.js --bundle --minify --format=iife --target=es2022
          --log-level=warning --outfile=${bundle}
  DEPENDS ${scripts}
  VERBATIM)

glreel_embed(embedded glreel_shim_script ${bundle})
glreel_module(glreel_shim SOURCES ${embedded})
