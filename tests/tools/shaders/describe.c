#include "tools/shaders/describe.h"

#include <criterion/criterion.h>
#include <string.h>

static reel_classification last_result;
static arena last_memory;
static bytes last_text;

static void add_word(const char *word) {
    bytes_printf(&last_text, "%s%s", last_text.size ? " " : "", word);
}

const reel_classification *classified_with(const char *source, uint32_t extensions) {
    glsl_options options = {
        .stage = strstr(source, "attribute ") || strstr(source, "gl_Position") ? REEL_VERTEX : REEL_FRAGMENT,
        .extensions = extensions,
        .webgl2 = strstr(source, "#version 300 es") != NULL,
    };
    glsl_shader *shader = glsl_compile(source, strlen(source), &options);
    cr_assert(shader->valid, "line %u: %s\n%.2000s", shader->error->position.line, shader->error->message,
              source);
    arena_free(&last_memory);
    cr_assert(shader_classify(shader, extensions, &last_memory, &last_result));
    glsl_shader_free(shader);
    last_text.size = 0;
    return &last_result;
}

const reel_classification *classified(const char *source) {
    return classified_with(source, GLSL_ALL_EXTENSIONS);
}

const char *requirements_of(const char *source) {
    bytes_puts(&last_text, unity_names(classified(source)->needs.require).text);
    return bytes_text(&last_text);
}

const char *features_of(const char *source) {
    uint32_t features = classified(source)->needs.features;
    for (reel_shader_feature each = 0; each < REEL_SHADER_FEATURE_COUNT; each++) {
        if (features >> each & 1) {
            add_word(reel_shader_feature_name(each));
        }
    }
    return bytes_text(&last_text);
}

const char *warnings_of(const char *source) {
    reel_evidence_list warnings = classified(source)->warnings;
    for (size_t i = 0; i < warnings.count; i++) {
        add_word(reel_shader_warning_name(warnings.items[i].topic));
    }
    return bytes_text(&last_text);
}

const char *branches_of(const char *source) {
    const reel_classification *result = classified(source);
    for (size_t i = 0; i < result->branch_count; i++) {
        add_word(reel_shader_variation_name(result->branches[i].kind));
    }
    return bytes_text(&last_text);
}

const char *guarded_fetches_of(const char *source) {
    const reel_classification *result = classified(source);
    for (size_t i = 0; i < result->branch_count; i++) {
        bytes_printf(&last_text, "%s%u", i ? " " : "", result->branches[i].fetches);
    }
    return bytes_text(&last_text);
}

void expect_rows(describer *describe, const expected_row *rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *actual = describe(rows[i].source);
        cr_expect_str_eq(actual, rows[i].expected, "\"%s\", not \"%s\", for\n%s", actual, rows[i].expected,
                         rows[i].source);
    }
}
