glreel_module(glreel_spector FOLDERS . USES glreel_format)
