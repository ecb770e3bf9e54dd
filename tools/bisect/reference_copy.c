/* Each frame gets a picture or a digest as from `trim`, and each readPixels what llvmpipe reads. */
#include "bisect/reference_copy.h"

#include "check/pair/drivers.h"
#include "inspect/trim/pictures.h"
#include "play/child.h"

#include <glreel/play.h>

#include <unistd.h>

enum {
    PIXELS_ARGUMENT = 6 /* Of readPixels. */
};

typedef struct copier {
    const char *source;
    const reel_writer_desc *output;
    child process;
    picture_adder pictures;
    bytes array;
} copier;

/* A read changes nothing, so it may run once more than the adder runs it. */
static reel_status read_again(copier *self, reel_record *record, reel_error *error) {
    const reel_effect *effect;
    reel_status status = reel_replayer_execute(self->pictures.replayer, record, &effect, error);
    const reel_pixels_read *read = status == REEL_OK ? effect->read : NULL;
    reel_value *array = &record->args[PIXELS_ARGUMENT];
    if (!read || !read->recorded) {
        return status;
    }
    self->array.size = 0;
    if (!bytes_append(&self->array, array->data, array->size)) {
        return error_out_of_memory(error);
    }
    char *first_row = self->array.data + (read->recorded - (const uint8_t *)array->data);
    size_t row_size = (size_t)read->width * read->pixel_size;
    for (uint32_t row = 0; row < read->height; row++) {
        memcpy(first_row + row * read->recorded_stride, read->actual + row * row_size, row_size);
    }
    array->data = self->array.data;
    return REEL_OK;
}

static reel_status copy_record(void *user, const reel_record *record, reel_error *error) {
    copier *self = user;
    reel_record copy = *record;
    bool reads = record->function->opcode == REEL_OP_readPixels && self->pictures.replayer;
    reel_status status = reads ? read_again(self, &copy, error) : REEL_OK;
    return status == REEL_OK ? picture_adder_add(&self->pictures, &copy, error) : status;
}

static reel_status copy_trace(copier *self, reel_writer *writer, reel_error *error) {
    reference_driver driver;
    reel_replayer *found;
    reel_status status = drivers_open_reference(&driver, &found, error);
    if (status != REEL_OK) {
        return status;
    }
    reel_sink sink = reel_writer_sink(writer);
    self->pictures.sink = &sink;
    reel_replayer_destroy(found);
    picture_adder_start(&self->pictures, &driver.desc);
    status = reel_play(&(reel_play_desc){.path = self->source, .user = self, .before = copy_record}, error);
    status = status == REEL_END ? picture_adder_finish(&self->pictures, error) : status;
    self->pictures.sink = NULL;
    return status == REEL_OK ? reel_writer_finish(writer, NULL, error) : status;
}

static int work(void *user) {
    copier *self = user;
    reel_error *outcome = self->process.shared;
    reel_writer *writer;
    reel_status status = reel_writer_open(self->output, &writer, outcome);
    status = status == REEL_OK ? copy_trace(self, writer, outcome) : status;
    reel_writer_destroy(writer);
    outcome->status = status == REEL_OK ? REEL_END : status;
    _exit(0); /* The caller's exit handlers are not the child's to run. */
}

reel_status reference_copy_write(const char *source, const reel_writer_desc *output, reel_error *error) {
    copier self = {source, output};
    child_desc desc = {
        .job = {.name = output->path, .work = work, .user = &self},
        .shared_size = sizeof(reel_error),
        .logs_errors = true,
        .logs_output = true,
    };
    reel_status status = child_start(&self.process, &desc, error);
    if (status != REEL_OK) {
        return status;
    }
    while (!self.process.has_ended) {
        children_tend(&self.process, 1);
    }
    reel_error outcome = *(const reel_error *)self.process.shared;
    if (outcome.status == REEL_OK) {
        outcome.status = REEL_ERROR_IO;
        child_describe_end(&self.process, outcome.message, sizeof outcome.message);
    }
    child_free(&self.process);
    return outcome.status == REEL_END ? REEL_OK : error_copy(error, &outcome);
}
