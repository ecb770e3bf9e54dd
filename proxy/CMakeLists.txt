pkg_check_modules(WEBSOCKETS REQUIRED IMPORTED_TARGET GLOBAL libwebsockets)
pkg_check_modules(OPENSSL REQUIRED IMPORTED_TARGET GLOBAL openssl)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET GLOBAL zlib)
pkg_check_modules(BROTLI REQUIRED IMPORTED_TARGET GLOBAL libbrotlidec)

glreel_module(glreel_proxy FOLDERS http inject folder forward server
              USES glreel_format glreel_shim PkgConfig::WEBSOCKETS PkgConfig::OPENSSL PkgConfig::ZLIB
                   PkgConfig::BROTLI Threads::Threads)
target_include_directories(glreel_proxy PUBLIC include)
