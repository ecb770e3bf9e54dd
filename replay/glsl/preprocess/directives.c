/* Lines that start with '#': GLSL ES 1.00 section 3.4. Each handler reads through the end of its line. */
#include "glsl/preprocess/preprocessor.h"

#include <string.h>

typedef struct conditional {
    reel_position position;
    bool inside_skipped; /* None of its groups counts. */
    bool group_taken;
    bool has_else;
} conditional;

static bool is_word(const glsl_token *token, const char *word) {
    return token->name && strcmp(token->name->text, word) == 0;
}

static glsl_token next_token(glsl_preprocessor *preprocessor) {
    glsl_token token;
    glsl_lexer_next(&preprocessor->lexer, &token);
    return token;
}

static void skip_line(glsl_preprocessor *preprocessor) {
    glsl_token token;
    do {
        token = next_token(preprocessor);
    } while (!glsl_ends_line(&token));
}

static void finish_line(glsl_preprocessor *preprocessor) {
    glsl_token token = next_token(preprocessor);
    glsl_expect_line_end(preprocessor, &token);
}

static bool read_condition(glsl_preprocessor *preprocessor, const glsl_token *directive) {
    glsl_token token;
    if (is_word(directive, "ifdef") || is_word(directive, "ifndef")) {
        token = next_token(preprocessor);
        if (!token.name) {
            glsl_fail(preprocessor->context, token.position, "expected a macro's name");
        }
        finish_line(preprocessor);
        return (token.name->macro != NULL) == is_word(directive, "ifdef");
    }
    glsl_expander expander = {
        .preprocessor = preprocessor, .input = INPUT_DIRECTIVE_LINE, .in_condition = true};
    glsl_expand_next(&expander, &token);
    int32_t value = glsl_evaluate_condition(&expander, &token);
    glsl_expect_line_end(preprocessor, &token);
    return value != 0;
}

static void enter_group_if(glsl_preprocessor *preprocessor, conditional *open, const glsl_token *directive) {
    if (open->inside_skipped || open->group_taken) {
        skip_line(preprocessor);
        preprocessor->skipping = true;
    } else {
        open->group_taken = read_condition(preprocessor, directive);
        preprocessor->skipping = !open->group_taken;
    }
}

static conditional *innermost_conditional(glsl_preprocessor *preprocessor, const glsl_token *directive) {
    if (preprocessor->conditionals.count == 0) {
        glsl_fail(preprocessor->context, directive->position, "#%s without #if", directive->name->text);
    }
    conditional *open =
        &LIST_ITEMS(preprocessor->conditionals, conditional)[preprocessor->conditionals.count - 1];
    if (open->has_else && !is_word(directive, "endif")) {
        glsl_fail(preprocessor->context, directive->position, "#%s after #else", directive->name->text);
    }
    return open;
}

static void handle_if(glsl_preprocessor *preprocessor, const glsl_token *directive) {
    conditional *open = glsl_list_extend(preprocessor->context, &preprocessor->conditionals, sizeof *open);
    *open = (conditional){.position = directive->position, .inside_skipped = preprocessor->skipping};
    enter_group_if(preprocessor, open, directive);
}

static void handle_elif(glsl_preprocessor *preprocessor, const glsl_token *directive) {
    enter_group_if(preprocessor, innermost_conditional(preprocessor, directive), directive);
}

static void handle_else(glsl_preprocessor *preprocessor, const glsl_token *directive) {
    conditional *open = innermost_conditional(preprocessor, directive);
    if (open->inside_skipped) {
        skip_line(preprocessor);
        return;
    }
    open->has_else = true;
    preprocessor->skipping = open->group_taken;
    finish_line(preprocessor);
}

static void handle_endif(glsl_preprocessor *preprocessor, const glsl_token *directive) {
    preprocessor->skipping = innermost_conditional(preprocessor, directive)->inside_skipped;
    preprocessor->conditionals.count--;
    finish_line(preprocessor);
}

static void handle_define(glsl_preprocessor *preprocessor, const glsl_token *directive) {
    (void)directive;
    glsl_define_macro(preprocessor, &preprocessor->lexer);
}

static void handle_undef(glsl_preprocessor *preprocessor, const glsl_token *directive) {
    (void)directive;
    glsl_undefine_macro(preprocessor);
}

static void handle_error(glsl_preprocessor *preprocessor, const glsl_token *directive) {
    const char *text = preprocessor->lexer.cursor;
    glsl_fail(preprocessor->context, directive->position, "#error%.*s", (int)strcspn(text, "\r\n"), text);
}

/* "pragma" ["STDGL"] NAME ["(" NAME ")"]. Any other form is ignored. */
static void handle_pragma(glsl_preprocessor *preprocessor, const glsl_token *directive) {
    glsl_token token = next_token(preprocessor);
    bool is_standard = is_word(&token, "STDGL");
    if (is_standard) {
        token = next_token(preprocessor);
    }
    glsl_token parts[4] = {0};
    size_t count = 0;
    for (; !glsl_ends_line(&token); token = next_token(preprocessor), count++) {
        if (count < COUNT_OF(parts)) {
            parts[count] = token;
        }
    }
    bool has_value = count == 4 && parts[1].kind == '(' && parts[2].name && parts[3].kind == ')';
    if (is_standard) {
        glsl_context *context = preprocessor->context;
        context->invariant_all |= has_value && is_word(&parts[0], "invariant") && is_word(&parts[2], "all");
        if (context->invariant_all && glsl_is_300(context) && context->shader->stage == REEL_FRAGMENT) {
            glsl_fail(context, directive->position, "invariant(all) is for vertex shaders in GLSL ES 3.00");
        }
    } else if ((has_value || count == 1) && (is_word(&parts[0], "optimize") || is_word(&parts[0], "debug")) &&
               !is_word(&parts[2], "on") && !is_word(&parts[2], "off")) {
        glsl_fail(preprocessor->context, directive->position, "#pragma %s takes (on) or (off)",
                  parts[0].name->text);
    }
}

/*
 * "extension" NAME ":" ("require" | "enable" | "warn" | "disable")
 * WebGL 1.0, "GLSL ES #extension directive location".
 */
static void handle_extension(glsl_preprocessor *preprocessor, const glsl_token *directive) {
    glsl_context *context = preprocessor->context;
    glsl_token name = next_token(preprocessor);
    if (!name.name || next_token(preprocessor).kind != ':') {
        glsl_fail(context, name.position, "expected an extension's name and ':'");
    }
    glsl_token behavior = next_token(preprocessor);
    bool requires = is_word(&behavior, "require");
    bool asks = requires || is_word(&behavior, "enable");
    bool disables = is_word(&behavior, "disable");
    if (!asks && !disables && !is_word(&behavior, "warn")) {
        glsl_fail(context, behavior.position, "expected 'require', 'enable', 'warn' or 'disable'");
    }
    finish_line(preprocessor);
    if (preprocessor->past_first_code && glsl_is_300(context)) {
        glsl_fail(context, directive->position, "#extension must come before any code in GLSL ES 3.00");
    } else if (preprocessor->past_first_code && disables) {
        glsl_fail(context, directive->position, "an extension cannot be disabled after any code");
    } else if (preprocessor->past_first_code) {
        glsl_warn(context, directive->position, "#extension should come before any code");
    }

    uint32_t extensions = glsl_find_extension(context, name.name);
    if (is_word(&name, "all")) {
        if (asks) {
            glsl_fail(context, behavior.position, "'all' takes only 'warn' or 'disable'");
        }
        extensions = context->extensions;
    } else if (!extensions && requires) {
        glsl_fail(context, name.position, "extension %s is not supported, or the context has not enabled it",
                  name.name->text);
    } else if (!extensions) {
        glsl_warn(context, name.position, "extension %s is not available", name.name->text);
    }
    context->shader->extensions_required |= requires ? extensions : 0;
    if (disables) {
        context->shader->extensions_enabled &= ~extensions;
    } else {
        context->shader->extensions_enabled |= extensions;
    }
}

static void handle_version(glsl_preprocessor *preprocessor, const glsl_token *directive) {
    glsl_context *context = preprocessor->context;
    if (preprocessor->past_first_line) {
        glsl_fail(context, directive->position, "#version must come before all but comments and white space");
    }
    glsl_token token = next_token(preprocessor);
    glsl_number number = token.kind == TOKEN_NUMBER ? glsl_read_number(context, &token) : (glsl_number){0};
    if (number.base != GLSL_INT) {
        glsl_fail(context, token.position, "expected a version number");
    }
    context->shader->version = number.value.i;
    if (glsl_is_300(context) && context->shader->webgl2) {
        glsl_token profile = next_token(preprocessor);
        if (!is_word(&profile, "es") || profile.position.line > 1) {
            glsl_fail(context, profile.position, "GLSL ES 3.00 needs \"#version 300 es\" on the first line");
        }
        glsl_adopt_version(context);
    } else if (number.value.i != 100) {
        glsl_fail(context, token.position, "%s, not #version %d",
                  context->shader->webgl2 ? "WebGL 2 takes only GLSL ES 1.00 and 3.00"
                                          : "WebGL 1 takes only GLSL ES 1.00",
                  number.value.i);
    }
    finish_line(preprocessor);
}

/* "line" expression [expression] */
static void handle_line(glsl_preprocessor *preprocessor, const glsl_token *directive) {
    (void)directive;
    glsl_expander expander = {.preprocessor = preprocessor, .input = INPUT_DIRECTIVE_LINE};
    glsl_token token;
    glsl_expand_next(&expander, &token);
    int32_t line = glsl_evaluate_condition(&expander, &token);
    if (!glsl_ends_line(&token)) {
        preprocessor->file_number = glsl_evaluate_condition(&expander, &token);
    }
    glsl_expect_line_end(preprocessor, &token);
    preprocessor->line_offset = (uint32_t)line - preprocessor->lexer.line;
}

/* Not inline, so that other tokens do not pay for its registers. */
__attribute__((noinline)) void glsl_handle_directive(glsl_preprocessor *preprocessor) {
    static const struct {
        const char *name;
        void (*handle)(glsl_preprocessor *preprocessor, const glsl_token *directive);
        bool is_conditional;
    } directives[] = {
        {"define", handle_define},   {"if", handle_if, true},     {"endif", handle_endif, true},
        {"ifdef", handle_if, true},  {"ifndef", handle_if, true}, {"else", handle_else, true},
        {"elif", handle_elif, true}, {"undef", handle_undef},     {"extension", handle_extension},
        {"version", handle_version}, {"pragma", handle_pragma},   {"line", handle_line},
        {"error", handle_error},
    };
    glsl_token token = next_token(preprocessor);
    if (glsl_ends_line(&token)) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        if ((directives[i].is_conditional || !preprocessor->skipping) &&
            is_word(&token, directives[i].name)) {
            directives[i].handle(preprocessor, &token);
            return;
        }
    }
    if (!preprocessor->skipping) {
        glsl_fail(preprocessor->context, token.position, "unknown directive #%.*s", TOKEN_TEXT(&token));
    }
    skip_line(preprocessor);
}

void glsl_expect_line_end(glsl_preprocessor *preprocessor, const glsl_token *token) {
    if (!glsl_ends_line(token)) {
        glsl_fail(preprocessor->context, token->position, "unexpected '%.*s' at the end of the directive",
                  TOKEN_TEXT(token));
    }
}

void glsl_next_source_token(glsl_preprocessor *preprocessor, glsl_token *token) {
    for (;;) {
        if (preprocessor->skipping && preprocessor->lexer.at_line_start) {
            glsl_lexer_skip_code(&preprocessor->lexer);
        }
        glsl_lexer_next(&preprocessor->lexer, token);
        if (token->kind == TOKEN_DIRECTIVE) {
            glsl_handle_directive(preprocessor);
            preprocessor->past_first_line = true;
        } else if (token->kind == TOKEN_END && preprocessor->conditionals.count) {
            const conditional *open = preprocessor->conditionals.items;
            glsl_fail(preprocessor->context, open[preprocessor->conditionals.count - 1].position,
                      "this conditional has no #endif");
        } else if (token->kind != TOKEN_NEWLINE && !preprocessor->skipping) {
            preprocessor->past_first_line = true;
            preprocessor->past_first_code = true;
            return;
        }
    }
}

void glsl_preprocessor_start(glsl_preprocessor *preprocessor, glsl_context *context, const char *text,
                             size_t length) {
    glsl_start_names(context);
    glsl_adopt_version(context);
    *preprocessor = (glsl_preprocessor){.context = context,
                                        .expander = {.preprocessor = preprocessor, .input = INPUT_SOURCE},
                                        .defined = glsl_intern(context, "defined")};
    glsl_define_options(preprocessor);
    glsl_lexer_start(&preprocessor->lexer, context, text, length);
}
