/* The start and end of a transcript, with the files that can be written only then. */
#include "reproduce/program/transcript.h"

#include "reproduce/program/c_text.h"

#include <inttypes.h>
#include <sys/param.h>

void transcript_require(transcript *self, const char *extension, size_t length) {
    bytes line = {0};
    bytes_puts(&line, "    require_extension(");
    c_append_string(&line, extension, length);
    self->lacks_memory |= !bytes_puts(&line, ");\n");
    if (!strstr(bytes_text(&self->requirements), bytes_text(&line))) {
        bytes_puts(&self->requirements, bytes_text(&line));
    }
    bytes_free(&line);
}

static void relies_on(void *user, const char *extension) {
    if (strcmp(extension, "GL_EXT_color_buffer_half_float") == 0) {
        /* Many drivers list only the second, which has the first's formats too. */
        extension = "GL_EXT_color_buffer_half_float or GL_EXT_color_buffer_float";
    }
    transcript_require(user, extension, strlen(extension));
}

static void needs(void *user, const char *name, int64_t amount) {
    transcript *self = user;
    needed_limit *limits = BYTES_ITEMS(&self->limits, needed_limit);
    for (size_t i = 0; i < BYTES_COUNT(&self->limits, needed_limit); i++) {
        if (strcmp(limits[i].name, name) == 0) {
            limits[i].amount = MAX(limits[i].amount, amount);
            return;
        }
    }
    if (amount > 1) {
        bytes_append(&self->limits, &(needed_limit){name, amount}, sizeof *limits);
    }
}

static void will_make(void *user, const reel_gpu_object *object) {
    ((transcript *)user)->subject = object;
}

void transcript_start(transcript *self, const reel_device *device) {
    self->driver = gles_driver_of(device);
    self->listener =
        (gles_listener){.user = self, .will_make = will_make, .relies_on = relies_on, .needs = needs};
    calls_listen(self);
    variables_follow_contexts(&self->listener);
    gles_listen(device, &self->listener);
}

static void append_introduction(const transcript *self, bytes *out, const char *trace_name) {
    bytes_puts(out, "/*\n * Draws frames of the WebGL trace ");
    c_append_comment(out, trace_name, strlen(trace_name));
    bytes_puts(out,
               " with EGL and OpenGL ES. It needs no display.\n"
               " *\n"
               " *     cc *.c -lEGL -lGLESv2\n"
               " *     ./a.out [FOLDER]\n"
               " *\n"
               " * It saves each frame's picture as a PNG file, in FOLDER or the current folder. It exits\n"
               " * with 1 if the driver lacks something, raises an error or rejects a shader.\n"
               " *\n"
               " * frames.c has the GL calls, shaders.c the shaders, and data.bin the contents of buffers\n"
               " * and textures. The calls are those of a replay on this driver:\n"
               " * ");
    c_append_comment(out, self->driver->renderer.data, self->driver->renderer.size);
    bytes_puts(out, ", ");
    c_append_comment(out, self->driver->version.data, self->driver->version.size);
    bytes_puts(out, "\n */\n");
}

static void append_main(transcript *self, bytes *out) {
    const needed_limit *limits = BYTES_ITEMS(&self->limits, needed_limit);
    for (size_t i = 0; i < BYTES_COUNT(&self->limits, needed_limit); i++) {
        bytes_printf(&self->requirements, "    REQUIRE_LIMIT(GL_%s, %" PRId64 ");\n", limits[i].name,
                     limits[i].amount);
    }
    bytes_printf(out,
                 "#include \"support.h\"\n\n"
                 "enum {\n"
                 "    ES_VERSION = %d\n"
                 "};\n\n"
                 "static const size_t data_size = %" PRIu64 ";\n\n"
                 "%s\n"
                 "int main(int argc, char **argv) {\n"
                 "    start(argc, argv, ES_VERSION, data_size);\n"
                 "%s\n"
                 "%s"
                 "    return finish();\n"
                 "}\n",
                 self->driver->is_es2 ? 2 : 3, self->folder->sizes[FILE_DATA], bytes_text(&self->prototypes),
                 bytes_text(&self->requirements), bytes_text(&self->steps));
}

reel_status transcript_finish(transcript *self, const char *trace_name, reel_error *error) {
    bytes text = {0};
    append_introduction(self, &text, trace_name);
    append_main(self, &text);
    program_folder_write(self->folder, FILE_MAIN, text.data, text.size);

    text.size = 0;
    if (self->constants.size) {
        bytes_printf(&text, "\n/* For headers that lack them. */\n%s", bytes_text(&self->constants));
    }
    bytes_printf(&text, "\n%s", bytes_text(&self->variables));
    program_folder_write(self->folder, FILE_OBJECTS, text.data, text.size);

    bool has_failed = self->lacks_memory || text.failed || self->function.body.failed ||
                      self->uniforms.failed || self->constants.failed || self->variables.failed ||
                      self->prototypes.failed || self->requirements.failed || self->limits.failed ||
                      self->steps.failed;
    bytes_free(&text);
    return has_failed ? error_out_of_memory(error) : REEL_OK;
}

void transcript_free(transcript *self) {
    arena_free(&self->memory);
    map_free(&self->contexts);
    map_free(&self->objects);
    map_free(&self->identifiers);
    map_free(&self->stored);
    bytes_free(&self->function.body);
    bytes_free(&self->uniforms);
    bytes_free(&self->constants);
    bytes_free(&self->variables);
    bytes_free(&self->prototypes);
    bytes_free(&self->requirements);
    bytes_free(&self->limits);
    bytes_free(&self->steps);
}
