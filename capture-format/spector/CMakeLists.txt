pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET GLOBAL zlib)
glreel_module(glreel_spector FOLDERS . USES glreel_format PkgConfig::ZLIB)
