/* Writing Spector.js captures, for `export` and `record --spector`, and writing reproducers. */
#ifndef CLI_EXPORTING_H
#define CLI_EXPORTING_H

#include <glreel/export.h>
#include <glreel/reproduce.h>

/* Says what it wrote, as results or else as messages, or what went wrong. Gives the exit status. */
int exporting_run(const char *trace, reel_export_desc desc, bool wants_results);

typedef reel_status reproducer_writer(const reel_reproduce_desc *desc, reel_reproduce_result *result,
                                      reel_error *error);

/* The same for a reproducer. */
int exporting_reproduce(const char *trace, reproducer_writer *write, reel_reproduce_desc desc, bool as_json);

#endif
