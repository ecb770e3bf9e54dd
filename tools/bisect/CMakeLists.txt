glreel_module(glreel_bisect FOLDERS . USES glreel_inspect)
