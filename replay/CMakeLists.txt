add_subdirectory(glsl)
add_subdirectory(arb)

glreel_module(glreel_shapes FOLDERS shapes USES glreel_constants)

# These know no trace and no GL.
glreel_module(glreel_webgl FOLDERS webgl USES glreel_api glreel_glsl glreel_shapes)
glreel_module(glreel_needs FOLDERS needs USES glreel_webgl m)
glreel_module(glreel_resolve FOLDERS resolve USES glreel_needs glreel_arb_compiler)

# A back end sees the public headers, and nothing of the WebGL implementation.
glreel_module(glreel_null_backend FOLDERS backends/null USES glreel_constants)
# EGL and GLES are loaded at run time, so only their headers are needed here.
pkg_check_modules(EGL REQUIRED egl glesv2)
glreel_module(glreel_gles FOLDERS backends/gles USES glreel_base glreel_shapes m ${CMAKE_DL_LIBS})
target_link_libraries(glreel_gles PRIVATE $<LINK_ONLY:glreel_arb_compiler>)
target_include_directories(glreel_gles SYSTEM PUBLIC ${EGL_INCLUDE_DIRS})

glreel_module(glreel_recorded FOLDERS recorded USES glreel_webgl)
glreel_module(glreel_play FOLDERS play USES glreel_recorded glreel_resolve glreel_null_backend glreel_gles
              glreel_spector)

add_subdirectory(check)

glreel_module(glreel_live FOLDERS live USES glreel_check)
