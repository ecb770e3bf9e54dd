glreel_module(glreel_check FOLDERS . USES glreel_native m)
