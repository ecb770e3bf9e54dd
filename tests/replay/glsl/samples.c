#include "samples.h"

#include "base/file.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_CAPTURED = 8
};

static const char separator[] = " ### ";

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* What an @ puts first. Returns the rest of the text, since #version and #extension must come before code. */
static const char *write_preamble(bytes *source, reel_stage stage, bool webgl2, const char *text) {
    bytes_puts(source, webgl2 && !starts_with(text, "#version") ? "#version 300 es\n" : "");
    while (webgl2 && (starts_with(text, "#version") || starts_with(text, "#extension"))) {
        const char *end = strstr(text, "\\n");
        bytes_printf(source, "%.*s\n", (int)(end - text), text);
        text = end + strlen("\\n");
    }
    bytes_puts(source, stage == REEL_FRAGMENT ? "precision mediump float;\n" : "");
    return text;
}

static glsl_shader *compile_case(reel_stage stage, bool webgl2, const char *text) {
    bool has_main = strchr(text, '@');
    bytes source = {0};
    for (const char *c = has_main ? write_preamble(&source, stage, webgl2, text) : text; *c; c++) {
        if (*c == '@') {
            bytes_puts(&source, "void main() {");
        } else if (starts_with(c, "\\n")) {
            bytes_puts(&source, "\n");
            c++;
        } else {
            bytes_append(&source, c, 1);
        }
    }
    bytes_puts(&source, has_main ? "}" : "");
    glsl_options options = {
        .stage = stage,
        .extensions = GLSL_ALL_EXTENSIONS & ~GLSL_EXT_SHADER_TEXTURE_LOD,
        .limits = {.max_vertex_uniform_vectors = 256, .max_fragment_uniform_vectors = 256},
        .webgl2 = webgl2};
    glsl_shader *shader = glsl_compile(source.data, source.size, &options);
    bytes_free(&source);
    return shader;
}

/* Ends `text` at its first separator, and returns what follows that, or NULL. */
static char *cut(char *text) {
    char *found = text ? strstr(text, separator) : NULL;
    if (found) {
        *found = '\0';
    }
    return found ? found + strlen(separator) : NULL;
}

static void visit_line(const char *line, bool webgl2, void (*visit)(const sample_case *sample)) {
    const char *captured[MOST_CAPTURED];
    sample_case sample = {.line = line, .accepted = starts_with(line, "accept"), .link_options = {captured}};
    char *first = strdup(line + strlen("accept "));
    char *second = cut(first);
    char *third = cut(second);
    if (second) {
        sample.shaders[REEL_VERTEX] = compile_case(REEL_VERTEX, webgl2, first);
        sample.shaders[REEL_FRAGMENT] = compile_case(REEL_FRAGMENT, webgl2, second);
    } else {
        reel_stage stage = first[0] == 'v' ? REEL_VERTEX : REEL_FRAGMENT;
        const char *text = first + strcspn(first, " ");
        sample.shaders[stage] = compile_case(stage, webgl2, text + (*text == ' '));
    }
    sample.link_options.captures_separately = third && starts_with(strsep(&third, " "), "separate");
    while (third && sample.link_options.captured_count < MOST_CAPTURED) {
        captured[sample.link_options.captured_count++] = strsep(&third, " ");
    }
    visit(&sample);
    glsl_shader_free(sample.shaders[REEL_VERTEX]);
    glsl_shader_free(sample.shaders[REEL_FRAGMENT]);
    free(first);
}

glsl_shader *compile_text(reel_stage stage, const char *source) {
    glsl_options options = {.stage = stage, .extensions = GLSL_ALL_EXTENSIONS};
    glsl_shader *shader = glsl_compile(source, strlen(source), &options);
    cr_assert_not_null(shader);
    return shader;
}

glsl_shader *compile_valid(reel_stage stage, const char *source) {
    glsl_shader *shader = compile_text(stage, source);
    cr_assert(shader->valid, "%s\n%s", shader->error->message, source);
    return shader;
}

glsl_shader *compile_valid_300(reel_stage stage, const char *source) {
    bytes whole = {0};
    bytes_puts(&whole,
               "#version 300 es\n#extension all : warn\nprecision highp float; precision highp int;\n");
    bytes_puts(&whole, source);
    glsl_options options = {.stage = stage, .extensions = GLSL_ALL_EXTENSIONS, .webgl2 = true};
    glsl_shader *shader = glsl_compile(whole.data, whole.size, &options);
    cr_assert(shader && shader->valid, "%s\n%s", shader->error->message, source);
    bytes_free(&whole);
    return shader;
}

int for_each_case(const char *file_name, void (*visit)(const sample_case *sample)) {
    bytes path = {0};
    bytes contents = {0};
    bytes_printf(&path, TESTS_DIR "/glsl/%s", file_name);
    cr_assert_eq(file_read(bytes_text(&path), 1 << 20, &contents, NULL), REEL_OK);
    int count = 0;
    char *rest = (char *)bytes_text(&contents);
    for (char *line; (line = strsep(&rest, "\n"));) {
        if (line[0] && line[0] != '/') {
            visit_line(line, starts_with(file_name, "webgl2_"), visit);
            count++;
        }
    }
    bytes_free(&path);
    bytes_free(&contents);
    return count;
}
