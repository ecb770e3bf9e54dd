# The libraries come first: the program links every module.
glreel_add_subdirectories(shaders arb spector inspect analysis report)
add_subdirectory(cli)

if(NOT GLREEL_SANITIZE AND NOT GLREEL_FUZZ)
  add_subdirectory(install)
endif()
