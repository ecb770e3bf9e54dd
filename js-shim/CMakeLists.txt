find_program(ESBUILD esbuild REQUIRED)
execute_process(COMMAND ${ESBUILD} --version OUTPUT_VARIABLE esbuild_version OUTPUT_STRIP_TRAILING_WHITESPACE)
if(esbuild_version VERSION_LESS 0.14.23)
  message(FATAL_ERROR "glreel needs esbuild 0.14.23 or later, and found ${esbuild_version}")
endif()

set(api ${PROJECT_SOURCE_DIR}/capture-format/api)
set(sources ${CMAKE_CURRENT_SOURCE_DIR}/src)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(generated_scripts ${generated}/stamps.js ${generated}/writers.js ${generated}/wrappers.js)
set(bundle ${CMAKE_CURRENT_BINARY_DIR}/glreel.js)
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS src/*.js)

# Imports of "shim/..." and "generated/..." are found through NODE_PATH, since esbuild 0.14 has no --alias.
set(packages ${CMAKE_CURRENT_BINARY_DIR}/packages)
file(MAKE_DIRECTORY ${packages})
file(CREATE_LINK ${sources} ${packages}/shim SYMBOLIC)
file(CREATE_LINK ${generated} ${packages}/generated SYMBOLIC)
set(esbuild ${CMAKE_COMMAND} -E env NODE_PATH=${packages} ${ESBUILD})

add_custom_command(
  OUTPUT ${generated_scripts}
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${api}
          ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/generate.py ${generated}
  DEPENDS generate.py ${api}/description.py ${api}/functions.api ${api}/constants.api
  VERBATIM)

add_custom_command(
  OUTPUT ${generated}/live_methods.js
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${api}
          ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/generate_live.py ${generated}
  DEPENDS generate_live.py generate.py ${api}/description.py ${api}/functions.api ${api}/constants.api
  VERBATIM)

# A shim is one named function, so that it can give its own text to the workers that it starts.
function(bundle_shim output entry)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${esbuild} ${entry} --bundle --minify --format=iife --target=esnext --log-level=warning
            --inject:${sources}/builtins/globals.js --tsconfig=${CMAKE_CURRENT_SOURCE_DIR}/tsconfig.json
            --outfile=${output}
            "--banner:js=(function GLREEL_SHIM(GLREEL_SETTINGS){'use strict'$<SEMICOLON>"
            "--footer:js=})(typeof GLREEL_SETTINGS=='object'?GLREEL_SETTINGS:null)$<SEMICOLON>"
    DEPENDS ${scripts} ${generated_scripts} ${ARGN}
    VERBATIM)
endfunction()
bundle_shim(${bundle} ${sources}/main.js)

set(live ${CMAKE_CURRENT_BINARY_DIR}/glreel-live.js)
file(GLOB_RECURSE live_scripts CONFIGURE_DEPENDS live/*.js)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/live ${packages}/live SYMBOLIC)
bundle_shim(${live} ${CMAKE_CURRENT_SOURCE_DIR}/live/main.js ${live_scripts} ${generated}/live_methods.js)
glreel_embed(embedded_live glreel_live_script ${live})

# The companion to Spector.js shares the shim's modules, but has no settings.
set(companion ${CMAKE_CURRENT_BINARY_DIR}/glreel-companion.js)
file(GLOB companion_scripts CONFIGURE_DEPENDS companion/*.js)
add_custom_command(
  OUTPUT ${companion}
  COMMAND ${esbuild} ${CMAKE_CURRENT_SOURCE_DIR}/companion/main.js --bundle --minify --format=iife --target=esnext
          --log-level=warning --define:GLREEL_SETTINGS=null
          "--banner:js=// glreel's companion to Spector.js. Load it first, then call glreelCompanion(spector)."
          --outfile=${companion}
  DEPENDS ${scripts} ${companion_scripts} ${generated_scripts}
  VERBATIM)

# The script of a fixed clock is one function, which the proxy puts among the shim's settings.
set(deterministic ${CMAKE_CURRENT_BINARY_DIR}/glreel-deterministic.js)
file(GLOB_RECURSE deterministic_scripts CONFIGURE_DEPENDS deterministic/*.js)
add_custom_command(
  OUTPUT ${deterministic}
  COMMAND ${esbuild} ${CMAKE_CURRENT_SOURCE_DIR}/deterministic/main.js --bundle --minify --format=iife
          --global-name=script --target=esnext --log-level=warning --outfile=${deterministic}
          --inject:${sources}/builtins/globals.js --inject:${CMAKE_CURRENT_SOURCE_DIR}/deterministic/globals.js
          "--banner:js=function(GLREEL_HOOKS){'use strict'$<SEMICOLON>" "--footer:js=return script}"
  DEPENDS ${scripts} ${deterministic_scripts}
  VERBATIM)

glreel_embed(embedded_deterministic glreel_deterministic_script ${deterministic})
glreel_embed(embedded glreel_shim_script ${bundle})
glreel_embed(embedded_companion glreel_companion_script ${companion})
glreel_module(glreel_shim SOURCES ${embedded} ${embedded_live} ${embedded_companion} ${embedded_deterministic} companion/script.c
              USES glreel_format)
