# The files that every exported C program has are text here, not code.
foreach(name support.h support.c driver.c png.c)
  set(file ${CMAKE_CURRENT_SOURCE_DIR}/program/runtime/${name})
  string(MAKE_C_IDENTIFIER glreel_program_${name} symbol)
  glreel_embed(embedded ${symbol} ${file})
  list(APPEND program_files ${embedded})
  set_source_files_properties(${file} PROPERTIES HEADER_FILE_ONLY ON)
endforeach()

glreel_module(glreel_reproduce FOLDERS . SOURCES ${program_files}
              USES glreel_inspect glreel_play glreel_spector PkgConfig::ZLIB)
