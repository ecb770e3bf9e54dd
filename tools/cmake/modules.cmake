# glreel_module(NAME [FOLDERS dir...] [SOURCES file...] [USES target...])
#
# One part of libglreel, from the C files in FOLDERS. Its headers are included as "folder/name.h" and are
# visible only to targets that name it under USES, which keeps dependencies pointing one way.
function(glreel_module name)
  cmake_parse_arguments(MODULE "" "" "FOLDERS;SOURCES;USES" ${ARGN})
  set(sources ${MODULE_SOURCES})
  set(include_root ${CMAKE_CURRENT_BINARY_DIR}/${name}_headers)
  file(MAKE_DIRECTORY ${include_root})
  foreach(folder IN LISTS MODULE_FOLDERS)
    get_filename_component(path ${folder} ABSOLUTE)
    get_filename_component(folder_name ${path} NAME)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS ${path}/*.c)
    list(APPEND sources ${found})
    file(CREATE_LINK ${path} ${include_root}/${folder_name} SYMBOLIC)
  endforeach()
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${include_root})
  target_link_libraries(${name} PUBLIC ${MODULE_USES})
  set_property(GLOBAL APPEND PROPERTY GLREEL_MODULES ${name})
endfunction()

# glreel_embed(OUTPUT_VARIABLE SYMBOL FILE)
#
# Generates a C file that defines `const char SYMBOL[]`, zero-terminated, and `const size_t SYMBOL_size`.
function(glreel_embed output_variable symbol file)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
  set(script ${PROJECT_SOURCE_DIR}/tools/cmake/embed.py)
  add_custom_command(OUTPUT ${output} DEPENDS ${file} ${script} VERBATIM
                     COMMAND Python3::Interpreter ${script} ${symbol} ${file} ${output})
  set(${output_variable} ${output} PARENT_SCOPE)
endfunction()
