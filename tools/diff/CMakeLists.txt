glreel_module(glreel_diff FOLDERS . USES glreel_report glreel_check)
