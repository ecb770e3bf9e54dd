/* The ways in which `glreel arb` tells its results. */
#ifndef CLI_ARB_REPORT_H
#define CLI_ARB_REPORT_H

#include "arb/request.h"
#include "base/json_writer.h"

/* For printing with one decimal: only all of the draws are 100.0, and only none are 0.0. */
double arb_draw_percentage(uint64_t some, uint64_t all);

/* As a compiler does, on standard error: errors, obstacles and exceeded limits, each with its place. */
void arb_print_diagnostics(const arb_request *request, const arb_entry *entry);

/* On standard output: a line for each entry, what stands in the way, and the totals. */
void arb_print_table(const arb_request *request, const arb_survey *survey);

/* `files` has two names for each entry, by stage, or is NULL when nothing was written. */
void arb_write_json(json_writer *json, const arb_request *request, const arb_survey *survey,
                    const char *const *files, bool is_complete);

/* Writes each compiled shader to the folder, and gives the names for arb_write_json. */
reel_status arb_write_files(const arb_survey *survey, const char *folder, arena *memory, const char ***files,
                            reel_error *error);

#endif
