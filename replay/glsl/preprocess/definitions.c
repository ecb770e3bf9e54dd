/* #define, #undef and the macros that are there from the start. */
#include "glsl/preprocess/preprocessor.h"

#include <string.h>

static glsl_name *read_macro_name(glsl_context *context, glsl_lexer *lexer, glsl_token *token) {
    glsl_lexer_next(lexer, token);
    if (!token->name) {
        glsl_fail(context, token->position, "expected a macro's name");
    }
    if (token->name->macro && token->name->macro->is_predefined) {
        glsl_fail(context, token->position, "the predefined macro '%s' cannot be changed", token->name->text);
    }
    return token->name;
}

/* "(" [NAME {"," NAME}] ")", from after the opening bracket. Numbers the names. */
static void read_parameters(glsl_context *context, glsl_lexer *lexer, glsl_macro *macro) {
    glsl_token token;
    do {
        glsl_lexer_next(lexer, &token);
        if (!token.name) {
            break;
        }
        if (token.name->parameter) {
            glsl_fail(context, token.position, "the macro has two parameters named '%s'", token.name->text);
        }
        if (macro->parameters.count == UINT16_MAX) {
            glsl_fail(context, token.position, "the macro has more than %d parameters", UINT16_MAX);
        }
        LIST_ADD(context, macro->parameters, glsl_name *) = token.name;
        token.name->parameter = macro->parameters.count;
        glsl_lexer_next(lexer, &token);
    } while (token.kind == ',');
    if (token.kind != ')') {
        glsl_fail(context, token.position, "expected ')' after the macro's parameters");
    }
}

static glsl_macro *read_definition(glsl_context *context, glsl_lexer *lexer) {
    glsl_macro *macro = glsl_alloc(context, sizeof *macro);
    glsl_token token;
    glsl_lexer_next(lexer, &token);
    if (token.kind == '(' && !token.follows_space) {
        macro->kind = MACRO_FUNCTION;
        read_parameters(context, lexer, macro);
        glsl_lexer_next(lexer, &token);
    }
    for (token.follows_space = false; !glsl_ends_line(&token); glsl_lexer_next(lexer, &token)) {
        token.parameter = token.name ? (uint16_t)token.name->parameter : 0;
        LIST_ADD(context, macro->body, glsl_token) = token;
    }
    for (uint32_t i = 0; i < macro->parameters.count; i++) {
        LIST_ITEMS(macro->parameters, glsl_name *)[i]->parameter = 0;
    }
    return macro;
}

static bool same_definition(const glsl_macro *a, const glsl_macro *b) {
    if (a->kind != b->kind || a->parameters.count != b->parameters.count || a->body.count != b->body.count) {
        return false;
    }
    for (uint32_t i = 0; i < a->parameters.count; i++) {
        if (LIST_ITEMS(a->parameters, glsl_name *)[i] != LIST_ITEMS(b->parameters, glsl_name *)[i]) {
            return false;
        }
    }
    for (uint32_t i = 0; i < a->body.count; i++) {
        const glsl_token *x = &LIST_ITEMS(a->body, glsl_token)[i];
        const glsl_token *y = &LIST_ITEMS(b->body, glsl_token)[i];
        if (x->follows_space != y->follows_space || x->length != y->length ||
            memcmp(x->text, y->text, x->length) != 0) {
            return false;
        }
    }
    return true;
}

static void predefine(glsl_context *context, glsl_name *name, glsl_macro_kind kind, const char *number) {
    glsl_macro *macro = name->macro = glsl_alloc(context, sizeof *macro);
    macro->kind = kind;
    macro->is_predefined = true;
    if (number) {
        LIST_ADD(context, macro->body, glsl_token) =
            (glsl_token){.kind = TOKEN_NUMBER, .text = number, .length = (uint16_t)strlen(number)};
    }
}

void glsl_predefine(glsl_context *context, glsl_name *name) {
    const char *text = name->text;
    if (*text != '_' && *text != 'G') {
        return;
    }
    if (strcmp(text, "__LINE__") == 0) {
        predefine(context, name, MACRO_LINE, NULL);
    } else if (strcmp(text, "__FILE__") == 0) {
        predefine(context, name, MACRO_FILE, NULL);
    } else if (strcmp(text, "__VERSION__") == 0) {
        predefine(context, name, MACRO_OBJECT, glsl_is_300(context) ? "300" : "100");
    } else if (strcmp(text, "GL_ES") == 0 || strcmp(text, "GL_FRAGMENT_PRECISION_HIGH") == 0 ||
               glsl_find_extension(context, name)) {
        predefine(context, name, MACRO_OBJECT, "1");
    }
}

uint32_t glsl_find_extension(const glsl_context *context, const glsl_name *name) {
    for (uint32_t extension = 1; extension <= context->extensions; extension <<= 1) {
        if (strcmp(name->text, glsl_extension_source_name((glsl_extension)extension)) == 0) {
            return extension & context->extensions;
        }
    }
    return 0;
}

/* NAME or NAME=TEXT */
static void define_from_option(glsl_preprocessor *preprocessor, const char *option) {
    size_t length = strlen(option);
    char *line = glsl_alloc(preprocessor->context, length + sizeof " 1");
    memcpy(line, option, length + 1);
    char *equals = strchr(line, '=');
    if (equals) {
        *equals = ' ';
    } else {
        memcpy(line + length, " 1", sizeof " 1");
    }
    glsl_lexer lexer;
    glsl_lexer_start(&lexer, preprocessor->context, line, strlen(line));
    glsl_define_macro(preprocessor, &lexer);
}

void glsl_define_macro(glsl_preprocessor *preprocessor, glsl_lexer *lexer) {
    glsl_context *context = preprocessor->context;
    glsl_token token;
    glsl_name *name = read_macro_name(context, lexer, &token);
    if (name == preprocessor->defined || strncmp(name->text, "GL_", 3) == 0) {
        glsl_fail(context, token.position, "the macro name '%s' is reserved", name->text);
    }
    glsl_macro *macro = read_definition(context, lexer);
    if (!name->macro) {
        name->macro = macro;
    } else if (!same_definition(name->macro, macro)) {
        glsl_fail(context, token.position, "macro '%s' is already defined differently; #undef it first",
                  name->text);
    }
}

void glsl_undefine_macro(glsl_preprocessor *preprocessor) {
    glsl_token token;
    glsl_name *name = read_macro_name(preprocessor->context, &preprocessor->lexer, &token);
    name->macro = NULL;
    glsl_lexer_next(&preprocessor->lexer, &token);
    glsl_expect_line_end(preprocessor, &token);
}

static uint32_t extensions_of_version(const glsl_context *context) {
    if (glsl_is_300(context)) {
        return GLSL_WEBGL2_EXTENSIONS;
    }
    return context->shader->webgl2 ? GLSL_WEBGL1_EXTENSIONS & GLSL_WEBGL2_EXTENSIONS : GLSL_WEBGL1_EXTENSIONS;
}

/* In WebGL 2, GLSL ES 3.00 has every extension that 1.00 has, so no macro needs to go. */
void glsl_adopt_version(glsl_context *context) {
    context->extensions = context->options->extensions & extensions_of_version(context);
    if (context->name_count > 0) {
        glsl_redefine_names(context);
    }
}

void glsl_define_options(glsl_preprocessor *preprocessor) {
    const glsl_options *options = preprocessor->context->options;
    for (size_t i = 0; i < options->define_count; i++) {
        define_from_option(preprocessor, options->defines[i]);
    }
}
