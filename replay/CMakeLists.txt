glreel_add_subdirectories(*)
