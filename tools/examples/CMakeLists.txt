# A project of its own, which builds against an installed glreel.
cmake_minimum_required(VERSION 3.21)
project(glreel_examples LANGUAGES C)

find_package(glreel REQUIRED)

add_executable(replay_trace replay_trace.c)
target_link_libraries(replay_trace PRIVATE glreel::glreel)

add_executable(count_draws count_draws.c)
target_link_libraries(count_draws PRIVATE glreel::static)
