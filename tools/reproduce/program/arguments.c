/* Writes a GL call from the kinds of its arguments. */
#include "reproduce/program/arguments.h"

#include "api/formats.h"
#include "reproduce/program/c_text.h"

#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

enum {
    MOST_WRITTEN_NUMBERS = 64, /* A longer array goes to data.bin. */
    NUMBERS_ON_A_LINE = 4,
};

static int64_t value_of(const gl_call *call, argument_kind kind, int64_t otherwise) {
    for (size_t i = 0; i < call->argument_count; i++) {
        if (call->arguments[i].kind == kind) {
            return call->arguments[i].integer;
        }
    }
    return otherwise;
}

/* `alignment_name` is the setting that aligns their rows. */
static size_t size_of_pixels(const transcript *self, const gl_call *call, GLenum alignment_name) {
    GLint alignment = 1;
    self->driver->gl.GetIntegerv(alignment_name, &alignment);
    webgl_layout layout = {(uint32_t)value_of(call, KIND_FORMAT, 0), (uint32_t)value_of(call, KIND_TYPE, 0)};
    size_t row_size = (size_t)value_of(call, KIND_WIDTH, 0) * webgl_layout_size(layout);
    size_t rows = (size_t)value_of(call, KIND_HEIGHT, 0) * (size_t)value_of(call, KIND_DEPTH, 1);
    return rows ? roundup(row_size, (size_t)alignment) * (rows - 1) + row_size : 0;
}

static void append_enum(transcript *self, bytes *out, GLenum value) {
    constant_append(self, out, value, value == GL_ONE ? REEL_GROUP_BLEND : REEL_GROUP_BUFFER);
}

static void append_buffer_bits(bytes *out, GLbitfield mask) {
    static const GLbitfield bits[] = {GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT, GL_STENCIL_BUFFER_BIT};
    const char *separator = "";
    for (size_t i = 0; i < COUNT_OF(bits); i++) {
        if (mask & bits[i]) {
            bytes_printf(out, "%sGL_%s", separator, reel_enum_name(bits[i], REEL_GROUP_ENUM));
            separator = " | ";
        }
    }
    bytes_puts(out, *separator ? "" : "0");
}

static void append_setting(transcript *self, bytes *out, const gl_call *call, const argument *value) {
    int64_t name = value_of(call, KIND_PARAMETER, 0);
    bool is_float = value->kind == KIND_FLOAT_SETTING;
    bool is_number = name == GL_TEXTURE_BASE_LEVEL || name == GL_TEXTURE_MAX_LEVEL ||
                     name == GL_TEXTURE_MIN_LOD || name == GL_TEXTURE_MAX_LOD ||
                     name == GL_TEXTURE_MAX_ANISOTROPY_EXT;
    if (!is_number) {
        append_enum(self, out, is_float ? (GLenum)value->real : (GLenum)value->integer);
    } else if (is_float) {
        c_append_float(out, value->real);
    } else {
        bytes_printf(out, "%" PRId64, value->integer);
    }
}

static void append_element(transcript *self, bytes *out, const argument *array, size_t index) {
    if (array->kind == KIND_FLOATS) {
        c_append_float(out, ((const GLfloat *)array->pointer)[index]);
    } else if (array->kind == KIND_INTS) {
        bytes_printf(out, "%d", ((const GLint *)array->pointer)[index]);
    } else if (array->kind == KIND_UINTS) {
        bytes_printf(out, "%uu", ((const GLuint *)array->pointer)[index]);
    } else if (array->kind == KIND_ENUMS) {
        append_enum(self, out, ((const GLenum *)array->pointer)[index]);
    } else {
        const char *name = ((const char *const *)array->pointer)[index];
        c_append_string(out, name, strlen(name));
    }
}

/* A long one has `on_a_line` elements on each line. */
static void append_array(transcript *self, bytes *out, const char *macro, const argument *array, size_t count,
                         size_t on_a_line) {
    bool has_lines = count > NUMBERS_ON_A_LINE;
    bytes_printf(out, "%s(", macro);
    for (size_t i = 0; i < count; i++) {
        bytes_puts(out, i ? "," : "");
        if (has_lines && i % on_a_line == 0) {
            bytes_puts(out, "\n        ");
        } else if (i) {
            bytes_puts(out, " ");
        }
        append_element(self, out, array, i);
    }
    bytes_puts(out, ")");
}

static bool has_nan(const argument *array, size_t count) {
    for (size_t i = 0; array->kind == KIND_FLOATS && i < count; i++) {
        if (isnan(((const GLfloat *)array->pointer)[i])) {
            return true;
        }
    }
    return false;
}

/* C cannot spell the bits of a NaN, which a shader can read. */
static void append_numbers(transcript *self, bytes *out, const char *macro, const gl_call *call,
                           const argument *array) {
    size_t rows = value_of(call, KIND_CLEARED, GL_COLOR) == GL_COLOR ? 4 : 1;
    rows = call->rows ? call->rows : rows;
    size_t count = (size_t)value_of(call, KIND_COUNT, 1) * rows * MAX(call->columns, 1);
    if (count == 0 || count > MOST_WRITTEN_NUMBERS || has_nan(array, count)) {
        data_append(self, out, array->pointer, count * sizeof(GLfloat));
    } else {
        append_array(self, out, macro, array, count, rows > 1 ? rows : NUMBERS_ON_A_LINE);
    }
}

static void append_pointer(transcript *self, bytes *out, const gl_call *call, const argument *value) {
    size_t count = (size_t)value_of(call, KIND_COUNT, 0);
    switch (value->kind) {
    case KIND_OFFSET:
        bytes_printf(out, "OFFSET(%" PRIuPTR ")", (uintptr_t)value->pointer);
        break;
    case KIND_DATA:
        data_append(self, out, value->pointer,
                    (size_t)value_of(call, KIND_SIZE, value_of(call, KIND_IMAGE_SIZE, 0)));
        break;
    case KIND_PIXELS:
        data_append(self, out, value->pointer, size_of_pixels(self, call, GL_UNPACK_ALIGNMENT));
        break;
    case KIND_READ_PIXELS:
        self->read_type = (GLenum)value_of(call, KIND_TYPE, 0);
        bytes_printf(out, "result(%zu)", size_of_pixels(self, call, GL_PACK_ALIGNMENT));
        break;
    case KIND_FLOATS:
        append_numbers(self, out, "FLOATS", call, value);
        break;
    case KIND_INTS:
        append_numbers(self, out, "INTS", call, value);
        break;
    case KIND_UINTS:
        append_numbers(self, out, "UINTS", call, value);
        break;
    case KIND_ENUMS:
        append_array(self, out, "ENUMS", value, count, NUMBERS_ON_A_LINE);
        break;
    case KIND_NAMES:
        append_array(self, out, "NAMES", value, count, 1);
        break;
    case KIND_NAME:
        c_append_string(out, value->pointer, strlen(value->pointer));
        break;
    default:
        bytes_printf(out, "result(sizeof(%s))", value->kind == KIND_ANSWER ? "GLuint" : "GLuint64");
    }
}

static void append_argument(transcript *self, bytes *out, const gl_call *call, const argument *value) {
    _Static_assert(KIND_VERTEX_ARRAY - KIND_BUFFER == OBJECT_VERTEX_ARRAY, "the objects are in one order");
    GLuint word = (GLuint)value->integer;
    if (value->kind >= KIND_OFFSET) {
        append_pointer(self, out, call, value);
        return;
    }
    if (value->kind >= KIND_BUFFER && value->kind <= KIND_VERTEX_ARRAY) {
        bytes_puts(out, variable_of_object(self, (object_kind)(value->kind - KIND_BUFFER), word));
        return;
    }
    switch (value->kind) {
    case KIND_BOOL:
        bytes_puts(out, word ? "GL_TRUE" : "GL_FALSE");
        break;
    case KIND_BITS:
        bytes_printf(out, "0x%02X", word);
        break;
    case KIND_FLOAT:
        c_append_float(out, value->real);
        break;
    case KIND_ENUM:
    case KIND_INTERNAL_FORMAT:
    case KIND_PARAMETER:
    case KIND_FORMAT:
    case KIND_TYPE:
    case KIND_CLEARED:
        append_enum(self, out, word);
        break;
    case KIND_FACTOR:
        constant_append(self, out, word, REEL_GROUP_BLEND);
        break;
    case KIND_PRIMITIVE:
        constant_append(self, out, word, REEL_GROUP_PRIMITIVE);
        break;
    case KIND_UNIT:
        bytes_printf(out, word <= GL_TEXTURE31 ? "GL_TEXTURE%u" : "GL_TEXTURE0 + %u", word - GL_TEXTURE0);
        break;
    case KIND_BUFFER_BITS:
        append_buffer_bits(out, word);
        break;
    case KIND_ACCESS:
        bytes_printf(out, word == GL_MAP_READ_BIT ? "GL_MAP_READ_BIT" : "%#x", word);
        break;
    case KIND_INT_SETTING:
    case KIND_FLOAT_SETTING:
        append_setting(self, out, call, value);
        break;
    case KIND_LOCATION:
        bytes_puts(out, variable_of_uniform(self, (GLint)value->integer).name);
        break;
    default:
        bytes_printf(out, "%" PRId64, value->integer);
    }
}

static void load_function(transcript *self, const gl_spelling *spelling) {
    bytes type = {0};
    bytes_puts(&type, "PFN");
    for (const char *letter = spelling->name; *letter; letter++) {
        bytes_printf(&type, "%c", *letter >= 'a' && *letter <= 'z' ? *letter - 'a' + 'A' : *letter);
    }
    self->lacks_memory |= !bytes_puts(&type, "PROC");
    bytes_printf(&self->variables, "static %s %s;\n", bytes_text(&type), spelling->name);
    statement_write(self, "%s = (%s)find_function(\"%s\")", spelling->name, bytes_text(&type),
                    spelling->name);
    transcript_require(self, spelling->extension, strlen(spelling->extension));
    bytes_free(&type);
}

const char *call_name(transcript *self, size_t function, const char *core_name) {
    const gl_spelling *spelling = self->driver->spellings[function];
    if (spelling && !self->is_loaded[function]) {
        self->is_loaded[function] = true;
        load_function(self, spelling);
    }
    self->has_unchecked_calls = true;
    return spelling ? spelling->name : core_name;
}

void call_write(transcript *self, const gl_call *call) {
    const char *name = call_name(self, call->function, call->name);
    bytes *out = statement_begin(self);
    bytes_printf(out, "%s(", name);
    for (size_t i = 0; i < call->argument_count; i++) {
        bytes_puts(out, i ? ", " : "");
        append_argument(self, out, call, &call->arguments[i]);
    }
    bytes_puts(out, ")");
    statement_end(self);
}
