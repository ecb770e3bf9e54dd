/* Scopes, and what names stand for in them. */
#include "glsl/parse/parser.h"

#include <string.h>

static inline bool starts_with(const glsl_name *name, const char *prefix) {
    return name->length >= strlen(prefix) && memcmp(name->text, prefix, strlen(prefix)) == 0;
}

glsl_scope glsl_enter_scope(glsl_parser *parser) {
    glsl_scope outer = parser->scope;
    parser->scope.level++;
    parser->scope.symbols = NULL;
    return outer;
}

void glsl_leave_scope(glsl_parser *parser, glsl_scope outer) {
    for (glsl_symbol *symbol = parser->scope.symbols; symbol; symbol = symbol->next_in_scope) {
        symbol->name->symbol = symbol->hidden;
    }
    parser->scope = outer;
}

/* GLSL ES 1.00 sections 3.7 and 3.8, and WebGL 1.0, "Supported GLSL Constructs". */
void glsl_check_not_reserved(glsl_parser *parser, const glsl_token *name) {
    const char *text = name->name->text;
    if (!strchr(text, '_')) {
        return;
    }
    if (starts_with(name->name, "gl_") || starts_with(name->name, "webgl_") ||
        starts_with(name->name, "_webgl_")) {
        PARSE_FAIL(parser, name->position, "'%s' starts with gl_, webgl_ or _webgl_, which are reserved",
                   text);
    }
    if (strstr(text, "__")) {
        PARSE_FAIL(parser, name->position, "'%s' has two underscores in a row, which is reserved", text);
    }
}

/* GLSL ES 1.00 section 4.2. */
glsl_symbol *glsl_declare(glsl_parser *parser, const glsl_token *name, glsl_symbol_kind kind) {
    glsl_check_not_reserved(parser, name);
    glsl_symbol *hidden = name->name->symbol;
    if (hidden && hidden->level == parser->scope.level) {
        PARSE_FAIL(parser, name->position, "'%s' is already declared in this scope", name->name->text);
    }
    glsl_symbol *symbol = glsl_alloc(parser->context, sizeof *symbol);
    *symbol = (glsl_symbol){.kind = kind,
                            .level = parser->scope.level,
                            .name = name->name,
                            .hidden = hidden,
                            .next_in_scope = parser->scope.symbols};
    parser->scope.symbols = symbol;
    name->name->symbol = symbol;
    return symbol;
}

glsl_variable *glsl_new_variable(glsl_parser *parser, const char *name, reel_position position,
                                 glsl_type type, glsl_storage storage) {
    variable_record *record = glsl_alloc(parser->context, sizeof *record);
    record->variable = (glsl_variable){.name = name,
                                       .type = type,
                                       .storage = storage,
                                       .index = parser->variables.count,
                                       .position = position,
                                       .location = -1};
    LIST_ADD(parser->context, parser->variables, glsl_variable *) = &record->variable;
    return &record->variable;
}

glsl_variable *glsl_find_variable(glsl_parser *parser, const glsl_token *name) {
    const glsl_symbol *symbol = name->name->symbol;
    if (!symbol) {
        return glsl_find_builtin_variable(parser, name);
    }
    if (symbol->kind != SYMBOL_VARIABLE) {
        static const char *const kinds[] = {
            [SYMBOL_STRUCT] = "type", [SYMBOL_FUNCTION] = "function", [SYMBOL_BLOCK] = "block"};
        PARSE_FAIL(parser, name->position, "'%s' is a %s, not a variable", name->name->text,
                   kinds[symbol->kind]);
    }
    return symbol->variable;
}

void glsl_use_extension(glsl_parser *parser, uint32_t extension, const glsl_token *name) {
    if (extension & ~parser->shader->extensions_enabled) {
        PARSE_FAIL(parser, name->position, "'%s' needs \"#extension %s : enable\"%s", name->name->text,
                   glsl_extension_source_name((glsl_extension)extension),
                   extension & parser->context->extensions ? "" : " and a context that has enabled it");
    }
    parser->shader->extensions_used |= extension;
}
