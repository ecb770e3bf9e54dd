glreel_module(glreel_inspect FOLDERS . USES glreel_format glreel_native glreel_spector)
