#ifndef CHECK_VALUES_H
#define CHECK_VALUES_H

#include <glreel/record.h>

/* Whether a page would take the two for the same: numbers by value, arrays by element, JSON by structure. */
bool values_are_equal(const reel_value *a, const reel_value *b);

/* Whether a browser's unmasked renderer string names the driver that has this GL_RENDERER. */
bool renderers_are_equal(const char *recorded, const char *native);

#endif
