glreel_embed(harness glreel_harness_script ${CMAKE_CURRENT_SOURCE_DIR}/page/harness.js)
glreel_module(glreel_conformance FOLDERS . SOURCES ${harness} USES glreel_proxy glreel_check)
