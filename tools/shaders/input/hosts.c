/* Tells which host a shader file is written for, and what that must still supply. */
#include "shaders/input/hosts.h"

#include "shaders/input/words.h"

static bool is_declared(shader_source *source, const char *prefix, const char *name) {
    bytes word = {0};
    bytes_printf(&word, " %s%s ", prefix, name);
    bool is_found = strstr(bytes_text(&source->assembly.outline), bytes_text(&word)) != NULL;
    bytes_free(&word);
    return is_found;
}

bool host_finds(shader_source *source, const char *name) {
    return is_declared(source, "", name);
}

bool host_finds_macro(shader_source *source, const char *name) {
    return is_declared(source, "#", name);
}

bool host_lacks(shader_source *source, const char *name) {
    return contains_word(bytes_text(&source->code), name) && !host_finds(source, name);
}

/* A later macro may take the name of a uniform, and even use it, but must not meet a macro of the host's. */
void host_write_supplies(bytes *out, shader_source *source, const host_supply *supplies) {
    for (; supplies->name; supplies++) {
        bool is_variable = starts_with_one_of(supplies->text, " uniform ", false);
        if (host_lacks(source, supplies->name) &&
            (is_variable || !host_finds_macro(source, supplies->name))) {
            bytes_printf(out, "#ifndef %s\n%s#endif\n", supplies->name, supplies->text);
        }
    }
}

void host_write_opening(bytes *out) {
    bytes_puts(out, "#ifdef GL_OES_standard_derivatives\n"
                    "#extension GL_OES_standard_derivatives : enable\n"
                    "#endif\n"
                    "#ifdef GL_EXT_shader_texture_lod\n"
                    "#extension GL_EXT_shader_texture_lod : enable\n"
                    "#endif\n"
                    "precision highp float;\n"
                    "precision highp int;\n");
}

void host_adopt(shader_source *source, const char *host, glsl_assembly *assembly) {
    glsl_assembly_free(&source->assembly);
    source->assembly = *assembly;
    source->is_assembled = true;
    source->host = host;
    *assembly = (glsl_assembly){0};
}

static bool may_be_isf(shader_source *source) {
    const char *text = source->text + strspn(source->text, SPACES);
    const char *code = bytes_text(&source->code);
    if (source->stage == REEL_VERTEX) {
        return contains_word(code, "isf_vertShaderInit") || contains_word(code, "vv_vertShaderInit");
    }
    return strncmp(text, "/*", 2) == 0 && text[2 + strspn(text + 2, SPACES)] == '{';
}

bool source_add_host(shader_source *source) {
    bool is_shadertoy =
        source->stage == REEL_FRAGMENT && contains_word(bytes_text(&source->code), "mainImage");
    bool is_isf = may_be_isf(source);
    /* Only assembling tells what is declared. */
    if ((is_shadertoy || is_isf) && !source->is_assembled && !source_survey(source, &(host_text){0})) {
        return false;
    }
    /* ISF files that were ported from Shadertoy keep its mainImage, and call it from a main of their own. */
    return (!is_shadertoy || shadertoy_complete(source)) && (!is_isf || source->host || isf_complete(source));
}
