glreel_module(glreel_shaders FOLDERS . USES glreel_format glreel_spector glreel_glsl glreel_play)
