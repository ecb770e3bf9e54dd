# The files that every exported C program has are text here, not code.
foreach(name support.h support.c driver.c png.c)
  set(file ${CMAKE_CURRENT_SOURCE_DIR}/program/runtime/${name})
  string(MAKE_C_IDENTIFIER glreel_program_${name} symbol)
  glreel_embed(embedded ${symbol} ${file})
  list(APPEND program_files ${embedded})
  set_source_files_properties(${file} PROPERTIES HEADER_FILE_ONLY ON)
endforeach()

# The page's player is not minified, since whoever gets a bug report may read it. It shares the report's look.
set(player ${CMAKE_CURRENT_SOURCE_DIR}/page/player)
set(bundles ${CMAKE_CURRENT_BINARY_DIR}/bundles)
file(GLOB_RECURSE player_files CONFIGURE_DEPENDS ${player}/*.js ${player}/*.css ../report/page/*.js
     ../report/page/*.css)
add_custom_command(
  OUTPUT ${bundles}/main.js ${bundles}/style.css
  COMMAND ${ESBUILD} main.js --bundle --format=esm --target=es2022 --log-level=warning --outdir=${bundles}
  COMMAND ${ESBUILD} view/style.css --bundle --minify --log-level=warning --outdir=${bundles}
  WORKING_DIRECTORY ${player}
  DEPENDS ${player_files}
  VERBATIM)
glreel_embed(page_head glreel_reproducer_head ${CMAKE_CURRENT_SOURCE_DIR}/page/head.html)
glreel_embed(page_style glreel_reproducer_style ${bundles}/style.css)
glreel_embed(page_player glreel_reproducer_player ${bundles}/main.js)

glreel_module(glreel_reproduce FOLDERS . SOURCES ${page_head} ${page_style} ${page_player} ${program_files}
              USES glreel_inspect glreel_play glreel_spector glreel_report glreel_needs_tool PkgConfig::ZLIB)
