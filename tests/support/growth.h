/* Tells linear work from quadratic by comparing two sizes, so that the speed of the machine does not count.
 */
#ifndef TESTS_SUPPORT_GROWTH_H
#define TESTS_SUPPORT_GROWTH_H

/* Runs `work` for `size` and for a small part of it, and fails the test if its CPU time grows too fast. */
void expect_linear_time(void (*work)(int size), int size);

#endif
