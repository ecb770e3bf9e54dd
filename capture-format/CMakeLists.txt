pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET GLOBAL libzstd)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET GLOBAL libcjson)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET GLOBAL libpng)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

glreel_module(glreel_base FOLDERS base USES PkgConfig::PNG PkgConfig::CJSON PkgConfig::XXHASH m)
target_include_directories(glreel_base PUBLIC include)
target_compile_definitions(glreel_base PRIVATE GLREEL_VERSION="${PROJECT_VERSION}")

glreel_add_subdirectories(*)
