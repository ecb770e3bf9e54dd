/* Telling how many draws of an import are really replayed, what is missing, and how to get it. */
#ifndef CLI_MISSING_H
#define CLI_MISSING_H

#include "base/bytes.h"

#include <cJSON.h>

/* Appends one line without its end, from a trace's summary. Nothing for a trace that lacks no draw. */
void missing_describe(bytes *out, const char *summary_json);

/* The same as labelled lines of results. Nothing for a trace that has never been a capture. */
void missing_print(const cJSON *details, bool is_capture);

#endif
