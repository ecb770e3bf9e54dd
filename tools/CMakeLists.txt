# The libraries come first: the program links every module.
add_subdirectory(shaders)
add_subdirectory(arb)
add_subdirectory(playback)
add_subdirectory(export)
add_subdirectory(inspect)
add_subdirectory(analysis)
add_subdirectory(report)
add_subdirectory(diff)
add_subdirectory(needs)
add_subdirectory(conformance)
add_subdirectory(cli)

# The example GPU sees what an installed glreel would give it: the public headers, some of them generated.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated/glreel ${CMAKE_CURRENT_BINARY_DIR}/public)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/generated/glreel ${CMAKE_CURRENT_BINARY_DIR}/public/glreel SYMBOLIC)
add_library(glreel::headers INTERFACE IMPORTED)
target_include_directories(glreel::headers INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/public)
add_subdirectory(examples/tinygpu)
add_dependencies(tinygpu glreel_api)

if(NOT GLREEL_SANITIZE AND NOT GLREEL_FUZZ)
  add_subdirectory(install)
endif()
