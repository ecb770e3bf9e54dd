/* Shader files: whether a file is one, of which stage, and which other file it links with. */
#include "shaders/input/input.h"

#include "base/file.h"
#include "shaders/input/text_file.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define SPACES " \t\r\n\v\f"

/* Lists of words, each with a space on both sides. */
static const char *const stage_suffixes[] = {
    [REEL_VERTEX] = " vert vs vsh vertex vshader glslv ",
    [REEL_FRAGMENT] = " frag fs fsh fragment fshader glslf ",
};
static const char neutral_suffixes[] = " glsl essl ";
static const char *const stage_clues[] = {
    [REEL_VERTEX] = " gl_Position gl_PointSize attribute ",
    [REEL_FRAGMENT] = " gl_FragColor gl_FragData gl_FragCoord gl_FragDepthEXT gl_FrontFacing gl_PointCoord"
                      " discard ",
};
static const char opening_directives[] = " version extension define undef if ifdef ifndef pragma line ";
static const char opening_words[] =
    " precision attribute uniform varying invariant struct void float int bool"
    " vec2 vec3 vec4 ivec2 ivec3 ivec4 bvec2 bvec3 bvec4 mat2 mat3 mat4 lowp"
    " mediump highp ";

typedef struct shader_file {
    const char *path;
    bytes *raw;
    bytes text;
    bytes code; /* `text` with its comments blanked. */
    const reel_inventory_options *options;
} shader_file;

typedef struct span {
    size_t start;
    size_t end;
} span;

static bool is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (is_word_character(text[length])) {
        length++;
    }
    return length;
}

static bool starts_with_one_of(const char *text, const char *words, bool any_case) {
    size_t length = word_length(text);
    for (const char *word = words + 1; length && *word; word = strchr(word, ' ') + 1) {
        int order = any_case ? strncasecmp(word, text, length) : strncmp(word, text, length);
        if (order == 0 && word[length] == ' ') {
            return true;
        }
    }
    return false;
}

static bool contains_one_of(const char *code, const char *words) {
    while (*code) {
        size_t length = word_length(code);
        if (starts_with_one_of(code, words, false)) {
            return true;
        }
        code += length ? length : 1;
    }
    return false;
}

/* "sky.frag" and "sky.frag.glsl" have the suffix "frag"; "sky.frag.arb" does not. */
static bool has_suffix(const char *path, const char *suffixes) {
    const char *name = basename(path);
    const char *dot = strrchr(name, '.');
    if (!dot || starts_with_one_of(dot + 1, suffixes, true)) {
        return dot != NULL;
    }
    const char *earlier = memrchr(name, '.', (size_t)(dot - name));
    return earlier && starts_with_one_of(dot + 1, neutral_suffixes, true) &&
           starts_with_one_of(earlier + 1, suffixes, true);
}

/* Keeps out scripts and pages that merely hold a shader in a string. */
static bool opens_like_glsl(const char *code) {
    code += strspn(code, SPACES);
    if (*code == '#') {
        return starts_with_one_of(code + 1 + strspn(code + 1, " \t"), opening_directives, false);
    }
    if (starts_with_one_of(code, " const ", false)) {
        code += strlen("const");
        code += strspn(code, SPACES);
    }
    return starts_with_one_of(code, opening_words, false);
}

/* The lines inside `#ifdef MACRO`, in which Unity's compiled shaders keep one stage. */
static bool find_section(const char *code, const char *macro, span *section) {
    int depth = 0;
    bool inside = false;
    for (const char *line = code; *line;) {
        const char *end = strchrnul(line, '\n');
        const char *next = *end ? end + 1 : end;
        const char *word = line + strspn(line, " \t");
        if (*word == '#') {
            word += 1 + strspn(word + 1, " \t");
            const char *argument = word + word_length(word);
            argument += strspn(argument, " \t");
            if (starts_with_one_of(word, " if ifdef ifndef ", false) && depth++ == 0) {
                inside =
                    starts_with_one_of(word, " ifdef ", false) && starts_with_one_of(argument, macro, false);
                section->start = (size_t)(next - code);
            } else if (starts_with_one_of(word, " endif ", false) && --depth == 0 && inside) {
                section->end = (size_t)(line - code);
                return true;
            }
        }
        line = next;
    }
    return false;
}

static shader_desc describe(const shader_file *file, reel_stage stage) {
    return (shader_desc){
        .stage = stage,
        .source = file->text.data,
        .source_length = file->text.size,
        .original = file->raw->data,
        .original_length = file->raw->size,
        .extensions = GLSL_WEBGL1_EXTENSIONS & ~file->options->disabled_extensions,
        .from_file = true,
        .path = file->path,
    };
}

/* Blank lines stand for the other section, so that line numbers are the file's. */
static reel_shader *add_section(reel_inventory *inventory, const shader_file *file, reel_stage stage,
                                const span sections[2]) {
    span own = sections[stage];
    span other = sections[stage == REEL_VERTEX ? REEL_FRAGMENT : REEL_VERTEX];
    bytes source = {0};
    bytes original = {0};
    for (size_t start = 0; start < file->text.size;) {
        const char *line = file->text.data + start;
        const char *newline = memchr(line, '\n', file->text.size - start);
        size_t end = newline ? (size_t)(newline + 1 - file->text.data) : file->text.size;
        bool is_guard = end == own.start || start == own.end;
        if (is_guard || (end >= other.start && start <= other.end)) {
            bytes_puts(&source, "\n");
        } else {
            bytes_append(&source, line, end - start);
            bytes_append(&original, line, end - start);
        }
        start = end;
    }
    shader_desc desc = describe(file, stage);
    desc.source = source.data;
    desc.source_length = source.size;
    desc.original = original.data;
    desc.original_length = original.size;
    reel_shader *shader = source.failed || original.failed ? NULL : inventory_add_shader(inventory, &desc);
    bytes_free(&source);
    bytes_free(&original);
    return shader;
}

static reel_status add_stage(reel_inventory *inventory, const shader_file *file, reel_stage stage,
                             reel_error *error) {
    shader_desc desc = describe(file, stage);
    return inventory_add_shader(inventory, &desc) ? REEL_OK : error_out_of_memory(error);
}

static reel_status add_by_text(reel_inventory *inventory, shader_file *file, bool in_folder,
                               reel_error *error) {
    bytes_append(&file->code, file->text.data, file->text.size);
    if (!bytes_append(&file->code, "", 1)) {
        return error_out_of_memory(error);
    }
    char *code = file->code.data;
    text_blank_comments(code);

    bool is_named = has_suffix(file->path, neutral_suffixes) || (!in_folder && file->options->has_stage);
    bool has_main = contains_one_of(code, " main ");
    if (in_folder && !(has_main && (is_named || opens_like_glsl(code)))) {
        inventory->skipped_files++;
        return REEL_OK;
    }
    if (!is_named && !opens_like_glsl(code)) {
        return reel_error_set(
            error, REEL_ERROR_FORMAT, "%s: %s; give a trace, a Spector.js capture, a shader file or a folder",
            file->path, file->text.size ? "not a recording, and it does not begin like GLSL" : "empty");
    }

    span sections[2];
    if (find_section(code, " VERTEX ", &sections[REEL_VERTEX]) &&
        find_section(code, " FRAGMENT ", &sections[REEL_FRAGMENT])) {
        reel_shader *vertex = add_section(inventory, file, REEL_VERTEX, sections);
        reel_shader *fragment = add_section(inventory, file, REEL_FRAGMENT, sections);
        bool added = vertex && fragment && inventory_add_program(inventory, vertex, fragment);
        return added ? REEL_OK : error_out_of_memory(error);
    }

    bool is_vertex = contains_one_of(code, stage_clues[REEL_VERTEX]);
    if (is_vertex != contains_one_of(code, stage_clues[REEL_FRAGMENT])) {
        return add_stage(inventory, file, is_vertex ? REEL_VERTEX : REEL_FRAGMENT, error);
    }
    if (in_folder && !is_named && !is_vertex) {
        inventory->skipped_files++;
        return REEL_OK;
    }
    if (file->options->has_stage) {
        return add_stage(inventory, file, file->options->stage, error);
    }
    return reel_error_set(
        error, REEL_ERROR_FORMAT,
        "%s: neither its name nor its text tells the stage; call it .vert or .frag, or give "
        "--stage vertex or --stage fragment",
        file->path);
}

static reel_status add_shader_file(reel_inventory *inventory, shader_file *file, bool in_folder,
                                   reel_error *error) {
    bool is_vertex = has_suffix(file->path, stage_suffixes[REEL_VERTEX]);
    bool names_stage = is_vertex || has_suffix(file->path, stage_suffixes[REEL_FRAGMENT]);
    reel_status status =
        file->raw->size ? REEL_OK : file_read(file->path, GLSL_MAX_SOURCE_SIZE, file->raw, error);
    if (status == REEL_OK && !text_file_decode(file->raw->data, file->raw->size, &file->text)) {
        status = file->text.failed
                     ? error_out_of_memory(error)
                     : reel_error_set(error, REEL_ERROR_FORMAT,
                                      "%s: neither a recording nor text; save shaders as UTF-8", file->path);
    }
    if (in_folder && !names_stage && (status == REEL_ERROR_LIMIT || status == REEL_ERROR_FORMAT)) {
        inventory->skipped_files++;
        return REEL_OK;
    }
    if (status != REEL_OK) {
        return status;
    }
    return names_stage ? add_stage(inventory, file, is_vertex ? REEL_VERTEX : REEL_FRAGMENT, error)
                       : add_by_text(inventory, file, in_folder, error);
}

reel_status inventory_add_file(reel_inventory *inventory, const char *path, bytes *contents, bool in_folder,
                               const reel_inventory_options *options, reel_error *error) {
    shader_file file = {.path = path, .raw = contents, .options = options};
    reel_status status = add_shader_file(inventory, &file, in_folder, error);
    bytes_free(&file.text);
    bytes_free(&file.code);
    return status;
}

static bool differ_by_extension(const char *a, const char *b) {
    const char *dots[2] = {strrchr(a, '.'), strrchr(b, '.')};
    return dots[0] && dots[1] && dots[0] - a == dots[1] - b && strncmp(a, b, (size_t)(dots[0] - a)) == 0 &&
           strcmp(dots[0], dots[1]) != 0 && !strchr(dots[0], '/') && !strchr(dots[1], '/');
}

static bool are_partners(const reel_shader *vertex, const reel_shader *fragment) {
    for (const reel_shader_origin *a = &vertex->origin; a; a = a->next) {
        for (const reel_shader_origin *b = &fragment->origin; b; b = b->next) {
            if (a->call < 0 && b->call < 0 && differ_by_extension(a->path, b->path)) {
                return true;
            }
        }
    }
    return false;
}

reel_status reel_inventory_pair_files(reel_inventory *inventory, bool any_names, reel_error *error) {
    if (inventory->is_classified) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT, "pair shader files before classifying");
    }
    for (size_t i = 0; i < inventory->shader_count; i++) {
        reel_shader *vertex = inventory->shaders[i];
        bool is_vertex_file = vertex->stage == REEL_VERTEX && vertex->from_file;
        for (size_t j = 0; is_vertex_file && j < inventory->shader_count; j++) {
            reel_shader *fragment = inventory->shaders[j];
            if (fragment->stage == REEL_FRAGMENT && fragment->from_file &&
                (any_names || are_partners(vertex, fragment)) &&
                !inventory_add_program(inventory, vertex, fragment)) {
                return error_out_of_memory(error);
            }
        }
    }
    return REEL_OK;
}
