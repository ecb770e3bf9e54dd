/* A reader of ARB text that shares nothing with the compiler's printer. */
#ifndef TESTS_ARB_READER_H
#define TESTS_ARB_READER_H

#include <glreel/arb_program.h>

/* Fails the test unless the text, once parsed, is the shader's list of instructions and constants. */
void expect_list_matches_text(const reel_arb_shader *shader);

#endif
