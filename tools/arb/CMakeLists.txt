glreel_module(glreel_arb FOLDERS . USES glreel_arb_compiler glreel_play glreel_shaders)
