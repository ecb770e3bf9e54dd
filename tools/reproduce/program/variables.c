/* Gives a variable to everything that a driver names: contexts, objects and the locations of uniforms. */
#include "reproduce/program/transcript.h"

#include "glsl/translate.h"
#include "reproduce/program/c_text.h"

#include <sys/param.h>
#include <xxhash.h>

enum {
    MOST_NAME_CHARACTERS = 64 /* Of a uniform's name, in that of its variable. */
};

typedef struct context_variable {
    const char *name;
    uint32_t number; /* Keeps its GL names apart from those of other contexts. */
    bool has_color;  /* Its canvas, which gets that before its depth. */
} context_variable;

/* How often an identifier was wanted, with this time. */
static size_t count_claim(transcript *self, const char *name) {
    uint64_t key = XXH3_64bits(name, strlen(name));
    size_t count = (size_t)(uintptr_t)map_get(&self->identifiers, key) + 1;
    if (!map_put(&self->identifiers, key, (void *)(uintptr_t)count)) {
        self->lacks_memory = true;
    }
    return count;
}

bool variable_is_new(transcript *self, const char *name) {
    return count_claim(self, name) == 1;
}

const char *variable_claim(transcript *self, bytes *wanted) {
    size_t count = count_claim(self, bytes_text(wanted));
    while (count > 1 && bytes_printf(wanted, "_v%zu", count)) {
        count = count_claim(self, bytes_text(wanted));
    }
    const char *name = transcript_check(self, arena_string(&self->memory, bytes_text(wanted), wanted->size));
    self->lacks_memory |= wanted->failed;
    bytes_free(wanted);
    return name ? name : "";
}

static const char *declare(transcript *self, const char *type, bytes *wanted) {
    const char *name = variable_claim(self, wanted);
    bytes_printf(&self->variables, "static %s %s;\n", type, name);
    return name;
}

static uint64_t object_key(const transcript *self, object_kind kind, GLuint name) {
    uint64_t context = self->current ? self->current->number : 0;
    return context << 36 | (uint64_t)kind << 32 | name;
}

static const char *remember(transcript *self, object_kind kind, GLuint name, const char *variable) {
    self->lacks_memory |= !map_put(&self->objects, object_key(self, kind, name), (void *)variable);
    return variable;
}

/* Of the objects that the trace has no number for, only the canvas has renderbuffers. */
static bool is_of_canvas(const reel_gpu_object *object) {
    const reel_gpu_image *image = object->kind == REEL_GPU_IMAGE ? (const reel_gpu_image *)object : NULL;
    if (object->kind == REEL_GPU_TARGET) {
        image = ((const reel_gpu_target *)object)->colors[0].image;
    }
    return image && image->object.id == 0 && image->target == GL_RENDERBUFFER;
}

const char *variable_for_new_object(transcript *self, object_kind kind, GLuint name) {
    static const char *const nouns[] = {
        [OBJECT_BUFFER] = "buffer",
        [OBJECT_FRAMEBUFFER] = "framebuffer",
        [OBJECT_PROGRAM] = "program",
        [OBJECT_QUERY] = "query",
        [OBJECT_RENDERBUFFER] = "renderbuffer",
        [OBJECT_SAMPLER] = "sampler",
        [OBJECT_SHADER] = "shader",
        [OBJECT_TEXTURE] = "texture",
        [OBJECT_VERTEX_ARRAY] = "vertex_array",
    };
    const reel_gpu_object *subject = self->subject;
    self->subject = NULL;
    bytes wanted = {0};
    if (subject && subject->id) {
        bytes_printf(&wanted, "%s_%u", nouns[kind], subject->id);
    } else if (!subject || !is_of_canvas(subject)) {
        bytes_printf(&wanted, "own_%s", nouns[kind]);
    } else if (kind == OBJECT_RENDERBUFFER && self->current) {
        bytes_puts(&wanted, self->current->has_color ? "canvas_depth" : "canvas_color");
        self->current->has_color = true;
    } else {
        bytes_printf(&wanted, "canvas_%s", nouns[kind]);
    }
    return remember(self, kind, name, declare(self, "GLuint", &wanted));
}

/* The back end deletes a shader as soon as it is attached, so one variable serves all of a stage. */
const char *variable_for_new_shader(transcript *self, GLenum type, GLuint name) {
    const char *variable = type == GL_VERTEX_SHADER ? "vertex_shader" : "fragment_shader";
    self->shader_stage = type == GL_VERTEX_SHADER ? "vertex" : "fragment";
    if (variable_is_new(self, variable)) {
        bytes_printf(&self->variables, "static GLuint %s;\n", variable);
    }
    return remember(self, OBJECT_SHADER, name, variable);
}

const char *variable_of_object(const transcript *self, object_kind kind, GLuint name) {
    const char *variable = map_get(&self->objects, object_key(self, kind, name));
    return variable ? variable : "0";
}

/* "_ulights[1]._ucolors[0]" becomes "_lights_1_colors". */
static void append_uniform_name(bytes *out, const char *name) {
    size_t prefix_length = strlen(GLSL_NATIVE_PREFIX);
    size_t length = strlen(name);
    length -= length > 3 && strcmp(name + length - 3, "[0]") == 0 ? 3 : 0;
    const char *end = name + MIN(length, MOST_NAME_CHARACTERS);
    for (const char *field = name; field < end;) {
        const char *field_end = MIN(strchrnul(field, '.'), end);
        field += strncmp(field, GLSL_NATIVE_PREFIX, prefix_length) == 0 ? prefix_length : 0;
        c_append_words(out, field, field < field_end ? (size_t)(field_end - field) : 0);
        field = field_end + 1;
    }
}

GLint variable_for_new_uniform(transcript *self, GLuint program, const char *name, GLint location) {
    bytes wanted = {0};
    bytes_puts(&wanted, variable_of_object(self, OBJECT_PROGRAM, program));
    append_uniform_name(&wanted, name);
    uniform_variable variable = {declare(self, "GLint", &wanted), location};
    size_t place = BYTES_COUNT(&self->uniforms, uniform_variable);
    return bytes_append(&self->uniforms, &variable, sizeof variable) ? (GLint)place : -1;
}

uniform_variable variable_of_uniform(const transcript *self, GLint location) {
    return location < 0 ? (uniform_variable){"-1", -1}
                        : BYTES_ITEMS(&self->uniforms, uniform_variable)[location];
}

static void created_context(void *user, const reel_gpu *gpu) {
    transcript *self = user;
    self->current = transcript_check(self, arena_alloc(&self->memory, sizeof *self->current));
    if (self->current) {
        bytes wanted = {0};
        bytes_printf(&wanted, "context_%u", self->context_id);
        *self->current = (context_variable){declare(self, "EGLContext", &wanted), ++self->context_count};
        self->lacks_memory |= !map_put(&self->contexts, (uintptr_t)gpu, self->current);
        statement_write(self, "%s = create_context()", self->current->name);
    }
}

static void used_context(void *user, const reel_gpu *gpu) {
    transcript *self = user;
    context_variable *context = map_get(&self->contexts, (uintptr_t)gpu);
    if (context && context != self->current) {
        statement_write(self, "use_context(%s)", context->name);
    }
    self->current = context;
}

static void destroyed_context(void *user, const reel_gpu *gpu) {
    transcript *self = user;
    const context_variable *context = map_remove(&self->contexts, (uintptr_t)gpu);
    if (context) {
        statement_write(self, "destroy_context(%s)", context->name);
    }
    self->current = NULL;
}

void variables_follow_contexts(gles_listener *listener) {
    listener->created_context = created_context;
    listener->used_context = used_context;
    listener->destroyed_context = destroyed_context;
}
