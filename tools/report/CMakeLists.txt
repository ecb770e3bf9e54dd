find_program(ESBUILD esbuild REQUIRED)

set(sources ${CMAKE_CURRENT_SOURCE_DIR}/page)
set(bundles ${CMAKE_CURRENT_BINARY_DIR}/bundles)
set(page ${CMAKE_CURRENT_BINARY_DIR}/report.html)
file(GLOB_RECURSE page_files CONFIGURE_DEPENDS page/*.html page/*.css page/*.js)

add_custom_command(
  OUTPUT ${page}
  COMMAND ${ESBUILD} ${sources}/main.js ${sources}/styles/main.css --bundle --minify --format=esm
          --target=esnext --log-level=warning --entry-names=[name] --outdir=${bundles}
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/assemble.py ${sources}/index.html
          ${bundles}/main.css ${bundles}/main.js ${page}
  DEPENDS ${page_files} assemble.py
  VERBATIM)

glreel_embed(embedded glreel_report_page ${page})
glreel_module(glreel_report FOLDERS . SOURCES ${embedded}
              USES glreel_analysis glreel_inspect glreel_shaders glreel_arb glreel_spector PkgConfig::ZLIB Threads::Threads)
