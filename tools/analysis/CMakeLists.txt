glreel_module(glreel_analysis FOLDERS . USES glreel_inspect glreel_play m)
