glreel_module(glreel_reproduce FOLDERS . USES glreel_inspect glreel_play glreel_spector PkgConfig::ZLIB)
