pkg_check_modules(WEBSOCKETS REQUIRED IMPORTED_TARGET GLOBAL libwebsockets)
# What the proxy relies on has changed between minor versions.
if(WEBSOCKETS_VERSION VERSION_LESS 4.0.20 OR WEBSOCKETS_VERSION VERSION_GREATER_EQUAL 4.6)
  message(FATAL_ERROR "glreel needs libwebsockets 4.0.20 to 4.5, and found ${WEBSOCKETS_VERSION}")
endif()
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET GLOBAL zlib)
pkg_check_modules(BROTLI REQUIRED IMPORTED_TARGET GLOBAL libbrotlidec)

set(scripts ${CMAKE_CURRENT_SOURCE_DIR}/scripts)
glreel_embed(clear glreel_clear_script ${scripts}/page/clear.js)
glreel_embed(probe glreel_probe_script ${scripts}/page/probe.js)
glreel_embed(follow glreel_follow_script ${scripts}/service-worker/follow.js)
glreel_embed(retire glreel_retire_script ${scripts}/service-worker/retire.js)

glreel_module(glreel_proxy FOLDERS http inject folder forward server answering recorder
              SOURCES ${clear} ${probe} ${follow} ${retire}
              USES glreel_format glreel_shim PkgConfig::WEBSOCKETS PkgConfig::OPENSSL PkgConfig::ZLIB
                   PkgConfig::BROTLI Threads::Threads)
