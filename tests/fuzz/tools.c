/*
 * The input is a page's stream. It becomes a trace, for the tools that follow a trace's calls without a
 * driver. The seeds are those of `webgl`, which have no frames, so a frame ends here after each draw or
 * clear.
 */
#include "record_mutator.h"
#include "target.h"

#include "base/file.h"
#include "codec/stream.h"

#include <glreel/analysis.h>
#include <glreel/describe.h>
#include <glreel/diff.h>
#include <glreel/needs.h>
#include <glreel/reproduce.h>
#include <glreel/shaders.h>
#include <glreel/trim.h>

#include <xxhash.h>

enum {
    LARGEST_SIDE = 128, /* Larger images and buffers would only be slow. */
    LARGEST_BUFFER = 1 << 16,
    TOOL_COUNT = 5,
};

static FILE *nowhere;

typedef struct recording {
    reel_writer *writer;
    uint64_t count;
    uint64_t left_out; /* The number of a record. */
} recording;

static bool is_too_large(const reel_record *record) {
    for (size_t i = 0; i < record->function->parameter_count; i++) {
        const char *name = record->function->parameters[i].name;
        bool is_side = !strcmp(name, "width") || !strcmp(name, "height") || !strcmp(name, "depth");
        int64_t value = record->args[i].type == REEL_TYPE_INTEGER ? record->args[i].integer : 0;
        if ((is_side && value > LARGEST_SIDE) || (!strcmp(name, "size") && value > LARGEST_BUFFER)) {
            return true;
        }
    }
    return false;
}

static void end_frame(reel_writer *writer) {
    reel_writer_add(writer, &(reel_record){reel_function_by_opcode(REEL_OP_present)}, NULL);
    reel_record end = {reel_function_by_opcode(REEL_OP_endFrame), .args = {value_integer(0)}};
    reel_writer_add(writer, &end, NULL);
}

static reel_status store(void *user, const reel_record *record, reel_error *error) {
    recording *self = user;
    bool is_kept = self->count++ != self->left_out && !is_too_large(record);
    reel_status status = is_kept ? reel_writer_add(self->writer, record, error) : REEL_OK;
    if (record->function->flags & (REEL_FLAG_DRAW | REEL_FLAG_CLEAR)) {
        end_frame(self->writer);
    }
    return status;
}

static reel_writer *start_trace(temporary_file *file) {
    reel_writer *writer = NULL;
    must_hold(temporary_file_open(file, NULL) == REEL_OK &&
                  reel_writer_open(&(reel_writer_desc){file->path.text, .overwrite = true}, &writer, NULL) ==
                      REEL_OK,
              "a trace is opened");
    return writer;
}

/* Gives the number of records in the input. */
static uint64_t write_trace(temporary_file *file, const uint8_t *data, size_t size, uint64_t left_out) {
    recording self = {start_trace(file), .left_out = left_out};
    record_stream stream = {0};
    reel_error error;
    record_stream_feed(&stream, data, size, &(reel_sink){.user = &self, .record = store}, &error);
    record_stream_free(&stream);
    end_frame(self.writer);
    reel_writer_finish(self.writer, NULL, NULL);
    reel_writer_destroy(self.writer);
    return self.count;
}

static void trim(const reel_input *input, uint64_t choice) {
    reel_set frames = {0};
    temporary_file trimmed = {0};
    reel_writer *writer = start_trace(&trimmed);
    reel_sink sink = reel_writer_sink(writer);
    reel_error error = {0};
    reel_trim_desc desc = {input->path, &frames, .drop_redundant = choice & 1};
    reel_trim_result result;
    if (reel_input_frames(input, choice & 2 ? "last" : "0", &frames, NULL) == REEL_OK &&
        succeeds(reel_trim(&desc, &sink, &result, &error), &error)) {
        must_hold(result.frames == 1 && reel_writer_summary(writer).calls == result.calls,
                  "a trimmed trace has its one frame, and the calls that were counted");
    }
    reel_writer_destroy(writer);
    temporary_file_close(&trimmed);
    reel_set_free(&frames);
}

static void diff(const reel_input *old, const char *new_path, bool is_same) {
    reel_input new;
    if (reel_input_open(&(reel_input_desc){new_path}, &new, NULL) != REEL_OK) {
        return;
    }
    reel_error error = {0};
    reel_diff_result calls;
    if (succeeds(reel_diff(&(reel_diff_desc){{old, &new}, .with_results = true}, &calls, &error), &error)) {
        must_hold(!is_same || calls.kind == REEL_DIFF_NONE, "a trace has the same calls as itself");
        reel_diff_print(&calls, nowhere);
    }
    reel_frame_diff *pictures;
    reel_frame_diff_desc desc = {{old, &new}, .driver.no_gl = true};
    if (succeeds(reel_frame_diff_create(&desc, &pictures, &error), &error)) {
        must_hold(!is_same || reel_frame_diff_get(pictures)->drawn_frames == 0,
                  "no frame of a trace may differ from itself");
        reel_frame_diff_print(pictures, nowhere);
        reel_frame_diff_destroy(pictures);
    }
    reel_input_close(&new);
}

static void survey(const char *path) {
    reel_error error = {0};
    reel_needs *needs;
    if (succeeds(reel_needs_find(&(reel_needs_desc){&path, 1}, &needs, &error), &error)) {
        reel_needs_write_json(needs, nowhere, NULL);
        reel_needs_destroy(needs);
    }
    reel_analysis *analysis;
    if (succeeds(reel_analyze(&(reel_analysis_desc){path, .driver.no_gl = true}, &analysis, &error),
                 &error)) {
        reel_analysis_write_json(analysis, nowhere, NULL);
        reel_analysis_destroy(analysis);
    }
}

static void describe(const reel_input *input, bool as_json) {
    reel_summary summary;
    reel_dump(&(reel_dump_desc){input->reader, .json = as_json}, nowhere, NULL);
    reel_info(&(reel_info_desc){input, as_json}, nowhere, &summary, NULL);
    reel_inventory *inventory;
    must_hold(reel_inventory_create(&inventory, NULL) == REEL_OK, "an inventory is made");
    reel_inventory_add(inventory, input->path, NULL, NULL);
    reel_inventory_destroy(inventory);
}

static void reproduce(const reel_input *input, uint64_t choice) {
    reel_reproduce_desc desc = {input, choice & 1 ? "0-" : "last", "/dev/null", true, .driver.no_gl = true};
    reel_error error = {0};
    succeeds(reel_reproduce_page(&desc, NULL, &error), &error);
}

static void diff_without_a_record(const reel_input *input, const uint8_t *data, size_t size,
                                  uint64_t record_count, uint64_t choice) {
    temporary_file changed = {0};
    uint64_t left_out = choice % (record_count + record_count / 4 + 1);
    write_trace(&changed, data, size, left_out);
    diff(input, changed.path.text, left_out >= record_count);
    temporary_file_close(&changed);
}

/* The input's hash chooses one tool, so that each try is quick and can be seen again. */
static void run_tool(const reel_input *input, const uint8_t *data, size_t size, uint64_t record_count) {
    uint64_t hash = XXH3_64bits(data, size);
    uint64_t choice = hash / TOOL_COUNT;
    switch (hash % TOOL_COUNT) {
    case 0:
        trim(input, choice);
        break;
    case 1:
        diff_without_a_record(input, data, size, record_count, choice);
        break;
    case 2:
        survey(input->path);
        break;
    case 3:
        reproduce(input, choice);
        break;
    default:
        describe(input, choice & 1);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    nowhere = nowhere ? nowhere : fopen("/dev/null", "w");
    temporary_file trace = {0};
    uint64_t record_count = write_trace(&trace, data, size, UINT64_MAX);
    reel_input input;
    if (reel_input_open(&(reel_input_desc){trace.path.text}, &input, NULL) == REEL_OK) {
        run_tool(&input, data, size, record_count);
        reel_input_close(&input);
    }
    temporary_file_close(&trace);
    return 0;
}
