glreel_module(glreel_check FOLDERS . USES glreel_native glreel_spector m)
