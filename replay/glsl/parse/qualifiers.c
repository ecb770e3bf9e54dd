/* The grammar of qualifiers: GLSL ES 1.00 section 4.7, and 3.00 sections 4.3.8 and 4.7. */
#include "glsl/parse/parser.h"

#include <string.h>

static bool is_named(const glsl_token *token, const char *text) {
    return strcmp(token->name->text, text) == 0;
}

static int32_t parse_layout_number(glsl_parser *parser, const glsl_token *name, int32_t least, int32_t most) {
    glsl_expect(parser, '=');
    if (parser->token.kind != TOKEN_NUMBER) {
        glsl_fail_unexpected(parser, "a number");
    }
    glsl_number number = glsl_read_number(parser->context, &parser->token);
    if ((number.base != GLSL_INT && number.base != GLSL_UINT) || number.overflows || number.value.i < least ||
        number.value.i > most) {
        PARSE_FAIL(parser, parser->token.position, "'%s' takes an integer from %d to %d", name->name->text,
                   least, most);
    }
    glsl_advance(parser);
    return number.value.i;
}

/* WebGL leaves out depth_unchanged. */
static bool is_depth_layout(const glsl_token *name) {
    return is_named(name, "depth_any") || is_named(name, "depth_greater") || is_named(name, "depth_less");
}

/* item: NAME ["=" NUMBER] */
static void parse_layout_item(glsl_parser *parser, glsl_layout *layout, int *location_count) {
    glsl_token name = glsl_expect_identifier(parser);
    if (is_named(&name, "location")) {
        layout->has_location = true;
        layout->location = parse_layout_number(parser, &name, 0, INT32_MAX);
        (*location_count)++;
    } else if (is_named(&name, "row_major") || is_named(&name, "column_major")) {
        layout->has_order = true;
        layout->is_row_major = is_named(&name, "row_major");
    } else if (is_named(&name, "std140")) {
        layout->is_std140 = true;
    } else if (is_named(&name, "index")) {
        glsl_use_extension(parser, GLSL_EXT_BLEND_FUNC_EXTENDED, &name);
        layout->has_index = true;
        layout->index = parse_layout_number(parser, &name, 0, 1);
    } else if (is_named(&name, "num_views")) {
        glsl_use_extension(parser, GLSL_OVR_MULTIVIEW2, &name);
        layout->view_count = parse_layout_number(parser, &name, 1, parser->shader->limits.max_views);
    } else if (is_depth_layout(&name)) {
        glsl_use_extension(parser, GLSL_EXT_CONSERVATIVE_DEPTH, &name);
        layout->has_depth = true;
    } else if (is_named(&name, "shared") || is_named(&name, "packed")) {
        PARSE_FAIL(parser, name.position, "WebGL has only the std140 layout");
    } else {
        PARSE_FAIL(parser, name.position, "'%s' is not a layout qualifier", name.name->text);
    }
}

/* layout: "layout" "(" item {"," item} ")", from after the keyword. */
static void parse_layout(glsl_parser *parser, glsl_layout *layout) {
    reel_position position = parser->token.position;
    int location_count = 0;
    layout->is_given = true;
    glsl_expect(parser, '(');
    do {
        parse_layout_item(parser, layout, &location_count);
    } while (glsl_accept(parser, ','));
    glsl_expect(parser, ')');
    if (location_count > 1 && parser->shader->stage == REEL_FRAGMENT) {
        PARSE_FAIL(parser, position, "an output has only one location");
    }
}

static void parse_interpolation(glsl_parser *parser, glsl_qualifiers *qualifiers) {
    glsl_token word = parser->token;
    if (glsl_accept_keyword(parser, KEYWORD_INTERPOLATION)) {
        qualifiers->is_interpolated = true;
        qualifiers->interpolation = word.name->word->value;
        glsl_use_extension(
            parser, qualifiers->interpolation == GLSL_NOPERSPECTIVE ? GLSL_NV_NOPERSPECTIVE : 0, &word);
    }
    word = parser->token;
    if (glsl_accept_keyword(parser, KEYWORD_SAMPLING)) {
        qualifiers->is_interpolated = true;
        qualifiers->sampling = word.name->word->value;
        glsl_use_extension(
            parser, qualifiers->sampling == GLSL_AT_SAMPLE ? GLSL_OES_MULTISAMPLE_INTERPOLATION : 0, &word);
    }
}

static void parse_storage(glsl_parser *parser, glsl_qualifiers *qualifiers) {
    glsl_keyword keyword = glsl_keyword_of(&parser->token);
    bool is_vertex = parser->shader->stage == REEL_VERTEX;
    if (keyword == KEYWORD_CONST) {
        qualifiers->storage = GLSL_CONST;
    } else if (keyword == KEYWORD_ATTRIBUTE) {
        qualifiers->storage = GLSL_ATTRIBUTE;
    } else if (keyword == KEYWORD_UNIFORM) {
        qualifiers->storage = GLSL_UNIFORM;
    } else if (keyword == KEYWORD_VARYING) {
        qualifiers->storage = GLSL_VARYING;
    } else if (keyword == KEYWORD_IN && glsl_parses_300(parser)) {
        qualifiers->storage = is_vertex ? GLSL_ATTRIBUTE : GLSL_VARYING;
    } else if (keyword == KEYWORD_OUT && glsl_parses_300(parser)) {
        qualifiers->storage = is_vertex ? GLSL_VARYING : GLSL_FRAGMENT_OUTPUT;
    } else {
        qualifiers->storage = parser->scope.level ? GLSL_LOCAL : GLSL_GLOBAL;
        return;
    }
    qualifiers->storage_keyword = keyword;
    glsl_advance(parser);
}

/* qualifiers: [layout] ["invariant"] [INTERPOLATION] ["centroid" | "sample"] [STORAGE] */
void glsl_parse_qualifiers(glsl_parser *parser, glsl_qualifiers *qualifiers) {
    *qualifiers = (glsl_qualifiers){.position = parser->token.position};
    if (glsl_accept_keyword(parser, KEYWORD_LAYOUT)) {
        parse_layout(parser, &qualifiers->layout);
    }
    qualifiers->is_invariant = glsl_accept_keyword(parser, KEYWORD_INVARIANT);
    if (glsl_parses_300(parser)) {
        parse_interpolation(parser, qualifiers);
    }
    parse_storage(parser, qualifiers);
}
