/* Reading and writing .reel files. */
#ifndef GLREEL_TRACE_H
#define GLREEL_TRACE_H

#include <glreel/record.h>

enum {
    REEL_FORMAT_VERSION = 2
};

typedef struct reel_summary {
    uint64_t frames;
    uint64_t calls;
    uint64_t draws;
    uint64_t references;     /* Reference pictures. */
    uint64_t missing_values; /* Arguments that are marked as missing. */
    uint64_t missing_draws;  /* Draws that an import could not rebuild. */
    uint64_t contexts;
    uint64_t file_size;
    double seconds;
    const char *lost;         /* NULL for a whole trace, else why it ends early or what was not recorded. */
    uint64_t digests;         /* Of drawing buffers that may have no reference picture. */
    double recorder_seconds;  /* Of `seconds`: how long the page waited for the recorder. */
    const char *unrecorded;   /* NULL, or the part of `lost` about contexts that could not be recorded. */
    uint64_t webgl2_contexts; /* Of `contexts`. */
    uint64_t inputs;          /* Records of a player's input. */
    uint64_t reserved[3];
} reel_summary;

/* Reading */

typedef struct reel_reader reel_reader;

typedef struct reel_reader_desc {
    const char *path;
    bool skip_payloads; /* Large arrays and images keep their size but have NULL data. Not for replaying. */
    uint64_t reserved[8];
} reel_reader_desc;

/* Whether the file begins like a trace. */
REEL_API bool reel_is_trace(const char *path);

REEL_API reel_status reel_reader_open(const reel_reader_desc *desc, reel_reader **reader, reel_error *error);
REEL_API void reel_reader_destroy(reel_reader *reader);

/*
 * Gives the next record, which is valid until the reader is next used. After the last one, returns REEL_END
 * for a whole trace, and REEL_ERROR_INCOMPLETE for one that is cut short or damaged.
 */
REEL_API reel_status reel_reader_next(reel_reader *reader, const reel_record **record, reel_error *error);

/* A player's input is private, so a reader skips `input` records unless it is told to show them. */
REEL_API void reel_reader_show_input(reel_reader *reader, bool is_shown);

/* Whether the last REEL_ERROR_INCOMPLETE was only the file's end, so that reading can go on once it grows. */
REEL_API bool reel_reader_is_waiting(const reel_reader *reader);

/* These move to a record at or shortly before the given call, or the start of the given frame. */
REEL_API reel_status reel_reader_seek_call(reel_reader *reader, uint64_t call, reel_error *error);
REEL_API reel_status reel_reader_seek_frame(reel_reader *reader, uint64_t frame, reel_error *error);

/*
 * Counts the trace: at once from its stored summary, or by reading a trace that has none. With `verify`,
 * every checksum is tested first. Does not move the reader. Strings live as long as the reader.
 */
REEL_API reel_status reel_reader_summary(reel_reader *reader, bool verify, reel_summary *summary,
                                         reel_error *error);

/* After reel_reader_summary: the same as JSON, with the page, its contexts and the calls of each function. */
REEL_API const char *reel_reader_summary_json(const reel_reader *reader);

/* Writing */

typedef struct reel_writer reel_writer;

typedef struct reel_writer_desc {
    const char *path;
    bool overwrite; /* Without it, an existing file is an error. One that is being recorded always is. */
    bool atomic;    /* The file appears only when finished. Without it, it is readable while it grows. */
    uint64_t reserved[8];
} reel_writer_desc;

REEL_API reel_status reel_writer_open(const reel_writer_desc *desc, reel_writer **writer, reel_error *error);

/* Uses the record's function, arguments and result; the writer numbers calls and frames itself. */
REEL_API reel_status reel_writer_add(reel_writer *writer, const reel_record *record, reel_error *error);

/* Stores the records that have waited for half a second or more. Call it often while recording. */
REEL_API reel_status reel_writer_tick(reel_writer *writer, reel_error *error);

/* Stores the rest and the index. `lost` is NULL for a whole trace, else it says why the tail is absent. */
REEL_API reel_status reel_writer_finish(reel_writer *writer, const char *lost, reel_error *error);

/* The counts so far. */
REEL_API reel_summary reel_writer_summary(const reel_writer *writer);

/* A sink that adds, ticks and finishes. It does not destroy the writer. */
REEL_API reel_sink reel_writer_sink(reel_writer *writer);

/* An unfinished trace stays readable as far as it was stored; an unfinished atomic one is removed. */
REEL_API void reel_writer_destroy(reel_writer *writer);

#endif
