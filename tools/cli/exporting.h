/* Writing Spector.js captures, for `export` and `record --spector`. */
#ifndef CLI_EXPORTING_H
#define CLI_EXPORTING_H

#include "export/export.h"

typedef enum exporting_report {
    EXPORTING_AS_RESULTS,
    EXPORTING_AS_JSON,
    EXPORTING_AS_MESSAGES,
} exporting_report;

typedef struct exporting_request {
    const char *trace;
    const char *frames; /* A set; NULL for the last whole frame. */
    bool overwrite;
    exporting_report report;
    export_desc settings; /* The output, the context, the pictures and the driver. */
} exporting_request;

/* Says what it wrote, or what went wrong. Returns the exit status. */
int exporting_run(const exporting_request *request);

#endif
