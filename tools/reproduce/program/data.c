/* What is too large to stand in a call: bytes go to data.bin, each run once, and shaders to shaders.c. */
#include "reproduce/program/transcript.h"

#include "reproduce/program/c_text.h"

#include <inttypes.h>
#include <xxhash.h>

enum {
    DATA_ALIGNMENT = 8
};

typedef struct stored_run {
    XXH128_hash_t hash;
    uint64_t offset;
} stored_run;

static uint64_t store(transcript *self, const void *data, size_t size) {
    static const char padding[DATA_ALIGNMENT];
    XXH128_hash_t hash = XXH3_128bits(data, size);
    stored_run *run = map_get(&self->stored, hash.low64);
    if (run && XXH128_isEqual(run->hash, hash)) {
        return run->offset;
    }
    program_folder_write(self->folder, FILE_DATA, padding, -self->folder->sizes[FILE_DATA] % DATA_ALIGNMENT);
    uint64_t offset = self->folder->sizes[FILE_DATA];
    program_folder_write(self->folder, FILE_DATA, data, size);
    run = transcript_check(self, arena_alloc(&self->memory, sizeof *run));
    if (run) {
        *run = (stored_run){hash, offset};
        self->lacks_memory |= !map_put(&self->stored, hash.low64, run);
    }
    return offset;
}

void data_append(transcript *self, bytes *out, const void *data, size_t size) {
    if (!data) {
        bytes_puts(out, "NULL");
        return;
    }
    uint32_t word = 0;
    bool is_short = size <= sizeof word;
    memcpy(&word, data, is_short ? size : sizeof word);
    bool repeats = is_short || memcmp(data, (const char *)data + sizeof word, size - sizeof word) == 0;
    if (repeats && word == 0) {
        bytes_printf(out, "zeros(%zu)", size);
    } else if (repeats) {
        bytes_printf(out, "repeated(0x%08X, %zu)", word, size);
    } else {
        bytes_printf(out, "data(%" PRIu64 ", %zu)", store(self, data, size), size);
    }
}

/* The translator writes a directive only for an extension that the shader uses. */
static void require_directive(transcript *self, const char *line) {
    static const char directive[] = "#extension ";
    if (strncmp(line, directive, strlen(directive)) == 0) {
        const char *extension = line + strlen(directive);
        transcript_require(self, extension, strcspn(extension, " :\n"));
    }
}

const char *data_add_shader(transcript *self, const char *source) {
    bytes text = {0};
    bytes_printf(&text, "%s_%s_source", self->program, self->shader_stage);
    const char *name = variable_claim(self, &text);
    bytes_printf(&self->variables, "extern const GLchar *const %s;\n", name);
    bytes_printf(&text, "\nconst GLchar *const %s =", name);
    const char *line = source;
    do {
        const char *end = strchrnul(line, '\n');
        end += *end == '\n';
        require_directive(self, line);
        bytes_puts(&text, "\n    ");
        c_append_string(&text, line, (size_t)(end - line));
        line = end;
    } while (*line);
    self->lacks_memory |= !bytes_puts(&text, ";\n");
    program_folder_write(self->folder, FILE_SHADERS, text.data, text.size);
    bytes_free(&text);
    return name;
}
