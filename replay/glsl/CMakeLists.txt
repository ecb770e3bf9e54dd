glreel_module(glreel_glsl FOLDERS . USES glreel_base Threads::Threads m)
