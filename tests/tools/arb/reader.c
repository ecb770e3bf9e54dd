#include "reader.h"

#include "api/api.h"
#include "base/error.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct reader {
    const reel_arb_shader *shader;
    const char *at;
    uint32_t direct_locals; /* In the array c, before its constants. */
    uint32_t point_coord_set;
} reader;

static const char LANES[] = "xyzw01";

static bool take(reader *text, const char *word) {
    bool is_there = strncmp(text->at, word, strlen(word)) == 0;
    text->at += is_there ? strlen(word) : 0;
    return is_there;
}

static void need(reader *text, const char *word) {
    if (!take(text, word)) {
        cr_assert_fail("expected \"%s\" at \"%.30s\" in\n%s", word, text->at, text->shader->text);
    }
}

static uint32_t number(reader *text) {
    char *end;
    uint32_t value = strtoul(text->at, &end, 10);
    text->at = end;
    return value;
}

static uint32_t subscript(reader *text) {
    uint32_t value = take(text, "[") ? number(text) : 0;
    take(text, "]");
    return value;
}

static uint8_t lane(reader *text) {
    return strchr(LANES, *text->at++) - LANES;
}

static void read_constants(reader *text) {
    size_t count = 0;
    const char *start = strstr(text->shader->text, "\nPARAM c[");
    text->at = start ? strstr(start, "= { ") + strlen("= { ") : "";
    if (take(text, "program.local[0")) {
        text->direct_locals = take(text, "..") ? number(text) + 1 : 1;
        need(text, "]");
        take(text, ",\n\t\t");
    }
    for (; take(text, "{ "); count++) {
        float values[4] = {0, 0, 0, 1};
        for (int i = 0; i < 4 && (i == 0 || take(text, ", ")); i++) {
            char *end;
            values[i] = strtof(text->at, &end);
            text->at = end;
        }
        need(text, " }");
        take(text, ",\n\t\t");
        for (int i = 0; i < 4; i++) {
            if (count >= text->shader->constant_count || values[i] != text->shader->constants[count][i]) {
                cr_assert_fail("constant %zu differs in\n%s", count, text->shader->text);
            }
        }
    }
    cr_assert_eq(count, text->shader->constant_count);
}

/* The local at which the array with this number is declared to start. */
static uint32_t array_start(const reader *text, uint32_t name) {
    char declaration[32];
    snprintf(declaration, sizeof declaration, "\nPARAM c%u[", name);
    const char *found = strstr(text->shader->text, declaration);
    cr_assert(found);
    return strtoul(strstr(found, "local[") + strlen("local["), NULL, 10);
}

static reel_arb_source read_register(reader *text) {
    static const struct {
        const char *name;
        reel_arb_file file;
    } NAMED[] = {
        {"A0", REEL_ARB_FILE_ADDRESS},
        {"vertex.attrib", REEL_ARB_FILE_ATTRIBUTE},
        {"fragment.position", REEL_ARB_FILE_POSITION},
        {"fragment.texcoord", REEL_ARB_FILE_TEXCOORD},
        {"fragment.facing", REEL_ARB_FILE_FACING},
        {"result.position", REEL_ARB_FILE_POSITION},
        {"result.pointsize", REEL_ARB_FILE_POINT_SIZE},
        {"result.texcoord", REEL_ARB_FILE_TEXCOORD},
        {"result.color", REEL_ARB_FILE_COLOR},
        {"result.depth", REEL_ARB_FILE_DEPTH},
    };
    for (size_t i = 0; i < COUNT_OF(NAMED); i++) {
        if (take(text, NAMED[i].name)) {
            reel_arb_source named = {NAMED[i].file, subscript(text)};
            bool is_replaced = named.file == REEL_ARB_FILE_TEXCOORD && named.index == text->point_coord_set;
            return is_replaced ? (reel_arb_source){REEL_ARB_FILE_POINT_COORD} : named;
        }
    }
    if (take(text, "R")) {
        return (reel_arb_source){REEL_ARB_FILE_TEMPORARY, number(text)};
    }
    need(text, "c");
    if (*text->at == '[') {
        uint32_t index = subscript(text);
        return index < text->direct_locals
                   ? (reel_arb_source){REEL_ARB_FILE_LOCAL, index}
                   : (reel_arb_source){REEL_ARB_FILE_CONSTANT, index - text->direct_locals};
    }
    reel_arb_source element = {REEL_ARB_FILE_LOCAL, array_start(text, number(text))};
    need(text, "[");
    element.is_relative = take(text, "A0.x");
    take(text, " + ");
    element.index += number(text);
    need(text, "]");
    return element;
}

static reel_arb_source read_source(reader *text, bool is_extended) {
    bool is_negated = take(text, "-");
    reel_arb_source source = read_register(text);
    source.negated = is_negated ? 0xF : 0;
    size_t letters = !is_extended && take(text, ".") ? strspn(text->at, "xyzw") : 0;
    for (size_t i = 0; i < 4; i++) {
        if (is_extended) {
            need(text, ", ");
            source.negated |= take(text, "-") << i;
        }
        source.swizzle[i] = is_extended || i < letters ? lane(text) : letters ? source.swizzle[0] : i;
    }
    return source;
}

static reel_arb_destination read_destination(reader *text, bool saturate) {
    reel_arb_source place = read_register(text);
    reel_arb_destination destination = {place.file, place.index, take(text, ".") ? 0 : 0xF, saturate};
    while (*text->at != ',') {
        destination.mask |= 1 << lane(text);
    }
    need(text, ", ");
    return destination;
}

static reel_arb_instruction read_instruction(reader *text) {
    reel_arb_instruction found = {0};
    while (!take(text, reel_arb_opcode_name(found.opcode))) {
        if (++found.opcode == REEL_ARB_OPCODE_COUNT) {
            need(text, "an opcode");
        }
    }
    bool saturate = take(text, "_SAT");
    need(text, " ");
    if (found.opcode != REEL_ARB_KIL) {
        found.destination = read_destination(text, saturate);
    }
    do {
        if (take(text, "texture")) {
            found.texture_unit = subscript(text);
            found.texture_target = take(text, ", 2D") ? GL_TEXTURE_2D : 0;
            found.texture_target |= take(text, ", CUBE") ? GL_TEXTURE_CUBE_MAP : 0;
            found.texture_target |= take(text, ", 3D") ? GL_TEXTURE_3D : 0;
        } else {
            found.sources[found.source_count++] = read_source(text, found.opcode == REEL_ARB_SWZ);
        }
    } while (found.source_count < 3 && take(text, ", "));
    need(text, ";\n");
    return found;
}

static bool sources_are_equal(const reel_arb_source *a, const reel_arb_source *b) {
    return a->file == b->file && a->index == b->index && a->negated == b->negated &&
           a->is_relative == b->is_relative && memcmp(a->swizzle, b->swizzle, sizeof a->swizzle) == 0;
}

static bool instructions_are_equal(const reel_arb_instruction *a, const reel_arb_instruction *b) {
    bool equal = a->opcode == b->opcode && a->source_count == b->source_count &&
                 a->texture_unit == b->texture_unit && a->texture_target == b->texture_target &&
                 a->destination.file == b->destination.file && a->destination.index == b->destination.index &&
                 a->destination.mask == b->destination.mask &&
                 a->destination.saturate == b->destination.saturate;
    for (uint32_t i = 0; equal && i < a->source_count; i++) {
        equal = sources_are_equal(&a->sources[i], &b->sources[i]);
    }
    return equal;
}

/* Passes over the header, the comments and the declarations. */
static void find_instructions(reader *text) {
    text->at = text->shader->text;
    while (take(text, "!!") || take(text, "#") || take(text, "OPTION") || take(text, "PARAM") ||
           take(text, "\t") || take(text, "TEMP") || take(text, "ADDRESS")) {
        text->at = strchr(text->at, '\n') + 1;
    }
}

void expect_list_matches_text(const reel_arb_shader *shader) {
    static const char POINT_COORD_LINE[] = "#var float2 gl_PointCoord : $vin.TEX";
    const char *line = strstr(shader->text, POINT_COORD_LINE);
    reader text = {shader};
    text.point_coord_set = line ? strtoul(line + strlen(POINT_COORD_LINE), NULL, 10) : UINT32_MAX;
    read_constants(&text);
    find_instructions(&text);
    for (size_t i = 0; i < shader->instruction_count; i++) {
        reel_arb_instruction found = read_instruction(&text);
        if (!instructions_are_equal(&found, &shader->instructions[i])) {
            cr_assert_fail("instruction %zu differs in\n%s", i, shader->text);
        }
    }
    need(&text, "END\n");
}
