/* The program's start and end, its checks, its data and its pictures. */
#include "support.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PATH_SIZE = 4096,
    LOG_SIZE = 4096,
};

static const char *picture_folder = ".";
static int picture_count;
static bool has_failed;
static uint8_t *stored; /* All of data.bin. */
static size_t stored_size;
static uint8_t *scratch;
static size_t scratch_size;

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    exit(1);
}

static void *allocate(size_t size) {
    void *memory = malloc(size + 1);
    if (!memory) {
        fail("out of memory");
    }
    return memory;
}

/* Looks in the folder that has the file `neighbour`. One of another size belongs to another program. */
static bool read_data_beside(const char *neighbour) {
    const char *slash = strrchr(neighbour, '/');
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%.*sdata.bin", slash ? (int)(slash + 1 - neighbour) : 0, neighbour);
    FILE *file = fopen(path, "rb");
    if (!file) {
        return false;
    }
    bool fits = fread(stored, 1, stored_size + 1, file) == stored_size;
    fclose(file);
    return fits;
}

void start(int argc, char **argv, int es_version, size_t data_size) {
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
        fprintf(stderr, "Usage: %s [FOLDER]\nDraws the frames, and saves their pictures in FOLDER.\n",
                argv[0]);
        exit(2);
    }
    picture_folder = argc == 2 ? argv[1] : picture_folder;
    stored = allocate(data_size);
    stored_size = data_size;
    if (!read_data_beside(argv[0]) && !read_data_beside(__FILE__)) {
        fail("there is no data.bin of %zu bytes beside %s or %s", data_size, argv[0], __FILE__);
    }
    open_driver(es_version);
    printf("%s, %s\n", glGetString(GL_RENDERER), glGetString(GL_VERSION));
    fflush(stdout);
}

int finish(void) {
    if (picture_count == 0) {
        puts("These frames show nothing on a canvas, so there is no picture.");
    }
    free(stored);
    free(scratch);
    return has_failed;
}

static void complain(const char *file, int line, const char *what, const char *detail) {
    fprintf(stderr, "%s:%d: %s%s\n", file, line, what, detail);
    has_failed = true;
}

static const char *name_of(GLenum value) {
#define NAME(constant)                                                                                       \
    case constant:                                                                                           \
        return #constant
    switch (value) {
        NAME(GL_INVALID_ENUM);
        NAME(GL_INVALID_VALUE);
        NAME(GL_INVALID_OPERATION);
        NAME(GL_INVALID_FRAMEBUFFER_OPERATION);
        NAME(GL_OUT_OF_MEMORY);
        NAME(GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
        NAME(GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT);
        NAME(GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE);
        NAME(GL_FRAMEBUFFER_UNSUPPORTED);
    }
#undef NAME
    static char number[16];
    snprintf(number, sizeof number, "%#x", value);
    return number;
}

void check_errors(const char *file, int line) {
    GLenum error = glGetError();
    if (error != GL_NO_ERROR) {
        complain(file, line, "a call since the last check raised ", name_of(error));
    }
}

void check_framebuffer(GLenum target, const char *file, int line) {
    GLenum status = glCheckFramebufferStatus(target);
    if (status != GL_FRAMEBUFFER_COMPLETE) {
        complain(file, line, "the framebuffer's status is ", name_of(status));
    }
}

void check_compiled(GLuint shader, const char *file, int line) {
    GLint is_compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    if (!is_compiled) {
        char text[LOG_SIZE] = "";
        glGetShaderInfoLog(shader, sizeof text, NULL, text);
        complain(file, line, "the shader does not compile:\n", text);
    }
}

void check_linked(GLuint program, const char *file, int line) {
    GLint is_linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (!is_linked) {
        char text[LOG_SIZE] = "";
        glGetProgramInfoLog(program, sizeof text, NULL, text);
        complain(file, line, "the program does not link:\n", text);
    }
}

const void *data(size_t offset, size_t size) {
    if (offset > stored_size || size > stored_size - offset) {
        fail("data(%zu, %zu) reaches past the end of data.bin", offset, size);
    }
    return stored + offset;
}

void *result(size_t size) {
    if (!scratch || size > scratch_size) {
        free(scratch);
        scratch = allocate(size);
        scratch_size = size;
    }
    return scratch;
}

const void *zeros(size_t size) {
    return memset(result(size), 0, size);
}

const void *repeated(uint32_t word, size_t size) {
    uint32_t *words = result(size + sizeof word);
    for (size_t i = 0; i <= size / sizeof word; i++) {
        words[i] = word;
    }
    return words;
}

/* It rounds as lrintf does, which would need another library: a sum this large has no room for a fraction. */
static uint8_t to_byte(float value) {
    const float large = 0x1p23f;
    volatile float scaled = (value > 0 ? (value < 1 ? value : 1) : 0) * 255;
    volatile float rounded = scaled + large;
    return (uint8_t)(rounded - large);
}

/* A PNG file has straight alpha. */
static void unpremultiply(uint8_t pixel[4]) {
    unsigned alpha = pixel[3];
    for (int channel = 0; alpha != 0 && alpha != 255 && channel < 3; channel++) {
        unsigned straight = (pixel[channel] * 255u + alpha / 2) / alpha;
        pixel[channel] = straight > 255 ? 255 : (uint8_t)straight;
    }
}

void save_picture(const char *name, int width, int height, GLenum type, alpha_kind alpha) {
    size_t size = (size_t)width * (size_t)height * 4;
    for (size_t i = 0; type == GL_FLOAT && i < size; i++) {
        float value;
        memcpy(&value, scratch + i * sizeof value, sizeof value);
        scratch[i] = to_byte(value);
    }
    for (size_t i = 0; alpha == PREMULTIPLIED && i < size; i += 4) {
        unpremultiply(scratch + i);
    }
    char path[PATH_SIZE];
    if (snprintf(path, sizeof path, "%s/%s", picture_folder, name) >= PATH_SIZE) {
        fail("the folder's name is too long");
    }
    if (!write_png(path, width, height, scratch)) {
        fail("cannot write %s: %s", path, strerror(errno));
    }
    printf("Saved %s\n", path);
    picture_count++;
}
