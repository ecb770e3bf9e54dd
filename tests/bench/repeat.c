/*
 * Copies a trace, and repeats its second half until it has so many frames. Those frames must make no objects.
 * Usage: bench_repeat TRACE OUTPUT FRAMES [no-pictures]
 */
#include <glreel/opcodes.h>
#include <glreel/play.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FRAME_MICROSECONDS = 16667
};

typedef struct copier {
    reel_writer *writer;
    bool drops_pictures;
    uint64_t first_frame; /* Of the input, in this pass. */
    uint64_t input_frames;
    uint64_t written_frames;
    uint64_t wanted_frames;
} copier;

static reel_status copy_record(void *user, const reel_record *record, reel_error *error) {
    copier *self = user;
    reel_opcode opcode = record->function->opcode;
    if (record->frame < self->first_frame || (opcode == REEL_OP_digest && self->drops_pictures)) {
        return REEL_OK;
    }
    reel_record copy = *record;
    if (opcode == REEL_OP_present && self->drops_pictures) {
        copy.args[0] = (reel_value){.type = REEL_TYPE_NULL};
    } else if (opcode == REEL_OP_endFrame) {
        copy.args[0].integer = (int64_t)++self->written_frames * FRAME_MICROSECONDS;
        self->input_frames = record->frame + 1;
    }
    reel_status status = reel_writer_add(self->writer, &copy, error);
    return status == REEL_OK && self->written_frames == self->wanted_frames ? REEL_END : status;
}

int main(int argc, char **argv) {
    if (argc != 4 && (argc != 5 || strcmp(argv[4], "no-pictures") != 0)) {
        fputs("usage: bench_repeat TRACE OUTPUT FRAMES [no-pictures]\n", stderr);
        return 2;
    }
    copier self = {.drops_pictures = argc == 5, .wanted_frames = strtoull(argv[3], NULL, 10)};
    reel_error error;
    reel_status status =
        reel_writer_open(&(reel_writer_desc){.path = argv[2], .overwrite = true}, &self.writer, &error);
    reel_play_desc play = {.path = argv[1], .user = &self, .before = copy_record};
    while (status == REEL_OK && (status = reel_play(&play, &error)) == REEL_END && self.input_frames) {
        self.first_frame = self.input_frames / 2;
        status = REEL_OK;
    }
    if (status == REEL_OK) {
        status = reel_writer_finish(self.writer, NULL, &error);
    }
    reel_writer_destroy(self.writer);
    if (status != REEL_OK) {
        fprintf(stderr, "%s\n", error.message);
    }
    return status != REEL_OK;
}
