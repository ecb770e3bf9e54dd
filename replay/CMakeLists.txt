add_subdirectory(glsl)
add_subdirectory(arb)

# It knows no trace and no GL.
glreel_module(glreel_webgl FOLDERS webgl USES glreel_api glreel_glsl)
glreel_module(glreel_null_backend FOLDERS backends/null USES glreel_webgl)
glreel_module(glreel_recorded FOLDERS recorded USES glreel_webgl)
glreel_module(glreel_needs FOLDERS needs USES glreel_webgl m)

# EGL and GLES are loaded at run time, so only their headers are needed here.
pkg_check_modules(EGL REQUIRED egl glesv2)
glreel_module(glreel_gles FOLDERS backends/gles USES glreel_webgl m ${CMAKE_DL_LIBS})
target_include_directories(glreel_gles SYSTEM PUBLIC ${EGL_INCLUDE_DIRS})

glreel_module(glreel_arb_backend FOLDERS backends/arb USES glreel_gles)
glreel_module(glreel_play FOLDERS play USES glreel_recorded glreel_null_backend glreel_gles glreel_spector)

add_subdirectory(check)
