/* The input of a tool: a trace, or a Spector.js capture, which is imported into a temporary trace. */
#ifndef GLREEL_INPUT_H
#define GLREEL_INPUT_H

#include <glreel/set.h>
#include <glreel/trace.h>

typedef struct reel_input_desc {
    const char *path;       /* Must outlive the input. */
    bool skip_payloads;     /* As for a reader. */
    reel_progress progress; /* Of an import. */
    uint64_t reserved[8];
} reel_input_desc;

/* The caller holds it and only reads it. A zeroed one is closed. */
typedef struct reel_input {
    const char *path;  /* As it was given: the name for messages. */
    const char *trace; /* A path that opens the trace itself again, until the input is closed. */
    reel_reader *reader;
    struct reel_imported *imported; /* Not NULL for a capture. */
    uint64_t reserved[4];
} reel_input;

/* After a failure the input is closed. */
REEL_API reel_status reel_input_open(const reel_input_desc *desc, reel_input *input, reel_error *error);
REEL_API void reel_input_close(reel_input *input);

/* These parse a set, checked against the trace. Free it with reel_set_free. */
REEL_API reel_status reel_input_frames(const reel_input *input, const char *text, reel_set *frames,
                                       reel_error *error);
REEL_API reel_status reel_input_calls(const reel_input *input, const char *text, reel_set *calls,
                                      reel_error *error);

/*
 * Judges work on the input, from the status that ended its reading: REEL_END, or REEL_OK when it stopped
 * early. Any other is passed on, with `error` as it is. Gives REEL_ERROR_INCOMPLETE, and says why, when the
 * trace lacks data or its end, even past where the work stopped.
 */
REEL_API reel_status reel_input_judge(const reel_input *input, reel_status ending, reel_error *error);

/* Imports a capture into a trace that stays. */
REEL_API reel_status reel_import_to_file(const char *capture, const reel_writer_desc *trace,
                                         reel_progress progress, reel_error *error);

/* What an import could not rebuild, in words. All but `draws` are empty when no draw is missing. */
typedef struct reel_missing {
    bool was_capture; /* The trace has been a capture. */
    char draws[160];  /* Like "3 of 5 draws really replayed". */
    char data[512];   /* Like "vertex data (2 draws)". */
    char remedy[96];
    char line[800]; /* All three as sentences. */
} reel_missing;

/* Call reel_reader_summary first. */
REEL_API void reel_reader_missing(const reel_reader *reader, reel_missing *missing);

/* Like reel_prepare_file, but refuses the input itself, and without `overwrite` any file that exists. */
REEL_API reel_status reel_input_prepare_output(const reel_input *input, const char *path, bool overwrite,
                                               reel_error *error);

/* Like reel_prepare_file, but refuses to replace a trace or a capture. `noun` is like "report". */
REEL_API reel_status reel_prepare_result(const char *path, const char *noun, reel_error *error);

#endif
