glreel_embed(theme glreel_needs_theme ${PROJECT_SOURCE_DIR}/tools/report/page/styles/theme.css)
glreel_embed(styles glreel_needs_styles ${CMAKE_CURRENT_SOURCE_DIR}/output/page.css)
glreel_module(glreel_needs_tool FOLDERS . SOURCES ${theme} ${styles}
              USES glreel_needs glreel_check glreel_shaders glreel_arb_compiler)
