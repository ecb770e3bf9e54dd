pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
get_property(modules GLOBAL PROPERTY GLREEL_MODULES)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC ${modules} PkgConfig::CRITERION)

# One Criterion program per source folder: replay/glsl/*.c becomes test_replay_glsl.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     capture-format/*.c proxy/*.c replay/*.c tools/*.c)
foreach(source IN LISTS test_sources)
  get_filename_component(folder ${source} DIRECTORY)
  string(MAKE_C_IDENTIFIER test_${folder} name)
  if(NOT TARGET ${name})
    add_executable(${name})
    if(folder STREQUAL replay/webgl)
      # It stands alone, so it gets no recording, no GL and no tool. The codec only saves seeds for fuzzing.
      target_sources(${name} PRIVATE support/player.c)
      target_include_directories(${name} PRIVATE .)
      target_link_libraries(${name} PRIVATE glreel_resolve glreel_null_backend glreel_format PkgConfig::CRITERION)
    else()
      target_link_libraries(${name} PRIVATE test_support)
    endif()
    target_compile_options(${name} PRIVATE -O0 -Wno-missing-prototypes)
    add_test(NAME ${name} COMMAND ${name} --jobs 2)
    # Criterion ignores how a test's process exits after it has passed, which is when leaks are found.
    # Clang 14 can misjudge the driver's thread-local memory, and then crashes instead of looking for any.
    set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "LeakSanitizer"
                                            ENVIRONMENT ASAN_OPTIONS=intercept_tls_get_addr=0)
  endif()
  target_sources(${name} PRIVATE ${source})
endforeach()
target_sources(test_tools_diff PRIVATE tools/inspect/script.c tools/inspect/random_page.c
                                       tools/inspect/random_webgl2.c tools/inspect/trimmed.c)

# bench/NAME.c becomes bench_NAME, and fuzz/NAME.c becomes fuzz_NAME.
file(GLOB bench_support_sources CONFIGURE_DEPENDS bench/support/*.c)
add_library(bench_support STATIC ${bench_support_sources})
target_include_directories(bench_support PUBLIC .)
target_link_libraries(bench_support PUBLIC ${modules})
target_link_libraries(test_support PUBLIC bench_support)

file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.c)
foreach(source IN LISTS benchmarks)
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench_${name} ${source})
  target_link_libraries(bench_${name} PRIVATE bench_support)
endforeach()
pkg_check_modules(GLES REQUIRED IMPORTED_TARGET egl glesv2)
target_link_libraries(bench_native PRIVATE PkgConfig::GLES)

if(GLREEL_FUZZ)
  file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*.c)
  foreach(source IN LISTS fuzzers)
    get_filename_component(name ${source} NAME_WE)
    add_executable(fuzz_${name} ${source})
    target_compile_options(fuzz_${name} PRIVATE -Wno-missing-prototypes)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzz_${name} PRIVATE ${modules})
  endforeach()
endif()

# These are built elsewhere: the examples against an installed copy. This puts them in the linter's database.
file(GLOB linted CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tools/examples/*.c fuzz/*.c cli/*/*.c
     ${PROJECT_SOURCE_DIR}/tools/reproduce/program/runtime/*.c)
add_library(linted OBJECT EXCLUDE_FROM_ALL ${linted})
target_compile_options(linted PRIVATE -Wno-missing-prototypes)
target_link_libraries(linted PRIVATE ${modules})
