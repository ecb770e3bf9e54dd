glreel_module(glreel_arb_compiler FOLDERS . USES glreel_api glreel_glsl m)
