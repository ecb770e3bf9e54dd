/*
 * Follows #include, in a pass of its own ahead of compiling, so that compiling pays nothing for it. The pass
 * runs every directive, since conditions decide what is included, but expands no code. It copies each file's
 * lines as they are, with an included file's in place of the directive. A file that turns out to add nothing,
 * as a guarded one does the second time, is taken out again.
 */
#include "glsl/assemble.h"

#include "glsl/preprocess/preprocessor.h"

#include <stdlib.h>
#include <string.h>

enum {
    SEAM_SIZE = 32 /* Enough for what stands between two runs of lines. */
};

typedef struct open_file {
    const glsl_file *file;
    uint32_t visit;
    const char *pending; /* The first line that has not been copied or passed... */
    uint32_t pending_line;
    uint32_t pending_offset; /* ...what #line adds to it... */
    bool follows_tokens;     /* ...and whether it is too late there for #version. */
    uint32_t outer_conditionals;
    reel_position open_conditional; /* The outermost of its own. */
} open_file;

typedef struct assembler {
    const glsl_assembly_desc *desc;
    glsl_assembly *result;
    arena pool;
    glsl_shader shader;
    glsl_context context;
    glsl_preprocessor preprocessor;

    open_file stack[GLSL_MAX_INCLUDE_DEPTH + 1];
    uint32_t depth;
    size_t next_part;
    map once_only; /* By identity. */

    uint32_t lines;       /* Of the result so far. */
    size_t promised_size; /* Of the result, once every open file and part has been copied. */
    size_t included_size;
    uint32_t includes;
    uint64_t effects; /* Counts the tokens of code, and the directives that change something. */

    uint32_t brackets;
    bool in_initialiser;
} assembler;

static bool is_word(const glsl_token *token, const char *word) {
    return token->name && strcmp(token->name->text, word) == 0;
}

static open_file *innermost(assembler *self) {
    return &self->stack[self->depth - 1];
}

static void pass_lines(open_file *open, uint32_t end_line) {
    const char *end = open->file->text + open->file->length;
    for (; open->pending < end && open->pending_line < end_line; open->pending_line++) {
        while (open->pending < end && *open->pending != '\n') {
            open->pending++;
        }
        open->pending += open->pending < end;
    }
}

/* Those before `end_line`. */
static void copy_lines(assembler *self, open_file *open, uint32_t end_line) {
    bytes *text = &self->result->text;
    const char *start = open->pending;
    uint32_t first_line = open->pending_line;
    pass_lines(open, end_line);
    if (open->pending == start) {
        return;
    }
    /* This keeps __LINE__ right. The blank line ends a line that a backslash continues. */
    if (open->follows_tokens) {
        bytes_printf(text, "\n#line %d\n", (int32_t)(first_line + open->pending_offset));
        self->lines += 2;
    }
    glsl_line_run run = {self->lines + 1, first_line, open->visit};
    bytes_append(&self->result->runs, &run, sizeof run);
    bytes_append(text, start, (size_t)(open->pending - start));
    bytes_puts(text, open->pending[-1] == '\n' ? "" : "\n");
    self->lines += open->pending_line - first_line;
}

static void push_file(assembler *self, const glsl_file *file, uint32_t include_line) {
    glsl_visit visit = {
        .path = file->is_own ? NULL : file->path,
        .includer = self->depth ? innermost(self)->visit : 0,
        .include_line = include_line,
    };
    self->stack[self->depth++] = (open_file){
        .file = file,
        .visit = (uint32_t)BYTES_COUNT(&self->result->visits, glsl_visit),
        .pending = file->text,
        .pending_line = file->lines_before + 1,
        .follows_tokens = self->preprocessor.past_first_line,
        .outer_conditionals = self->preprocessor.conditionals.count,
    };
    bytes_append(&self->result->visits, &visit, sizeof visit);
}

static void pop_file(assembler *self) {
    copy_lines(self, innermost(self), UINT32_MAX);
    self->depth--;
}

static void add_to_outline(assembler *self, const char *prefix, const glsl_name *name) {
    bytes_puts(&self->result->outline, prefix);
    bytes_append(&self->result->outline, name->text, name->length);
    bytes_puts(&self->result->outline, " ");
}

static void note_code(assembler *self, const glsl_token *token) {
    self->effects++;
    self->preprocessor.past_first_line = true;
    self->preprocessor.past_first_code = true;
    if (token->kind == '(' || token->kind == '[' || token->kind == '{') {
        self->brackets++;
    } else if (self->brackets) {
        self->brackets -= token->kind == ')' || token->kind == ']' || token->kind == '}';
    } else if (token->kind == '=' || token->kind == ',' || token->kind == ';') {
        self->in_initialiser = token->kind == '=';
    } else if (token->name && !self->in_initialiser) {
        add_to_outline(self, "", token->name);
    }
}

/* "include" ('"' NAME '"' | "<" NAME ">") [";"], from after the first word to the end of the line. */
static glsl_include read_include(assembler *self, reel_position *position) {
    glsl_lexer *lexer = &self->preprocessor.lexer;
    glsl_token token;
    glsl_lexer_next(lexer, &token);
    *position = token.position;
    bool is_angled = token.text[0] == '<';
    if (!is_angled && token.text[0] != '"') {
        glsl_fail(&self->context, token.position, "#include takes \"FILE\" or <FILE>");
    }
    const char *start = token.text + 1;
    size_t length = strcspn(start, is_angled ? ">\r\n" : "\"\r\n");
    if (length == 0 || start[length] != (is_angled ? '>' : '"')) {
        glsl_fail(&self->context, token.position, "expected a file's name and a closing %c",
                  is_angled ? '>' : '"');
    }
    char *name = memcpy(glsl_alloc(&self->context, length + 1), start, length);
    lexer->cursor = start + length + 1;
    glsl_lexer_next(lexer, &token);
    if (token.kind == ';') {
        glsl_lexer_next(lexer, &token);
    }
    glsl_expect_line_end(&self->preprocessor, &token);
    return (glsl_include){innermost(self)->file, name, is_angled};
}

/* A file may be open twice, since a guard can end the cycle. Only the depth shows that none does. */
static void check_depth(assembler *self, const glsl_file *file, reel_position position) {
    if (self->depth <= GLSL_MAX_INCLUDE_DEPTH) {
        return;
    }
    for (uint32_t i = 0; i < self->depth; i++) {
        if (self->stack[i].file->identity == file->identity) {
            glsl_fail(&self->context, position,
                      "%s includes itself without end; give it #pragma once, or a guard around its includes",
                      file->path);
        }
    }
    glsl_fail(&self->context, position, "includes nest deeper than the limit of %d", GLSL_MAX_INCLUDE_DEPTH);
}

static void spend(assembler *self, const glsl_file *file, reel_position position) {
    self->included_size += file->length;
    self->promised_size += file->length + SEAM_SIZE;
    if (self->promised_size > GLSL_MAX_SOURCE_SIZE) {
        glsl_fail(&self->context, position,
                  "with its includes, the source is larger than the limit of %d MiB",
                  GLSL_MAX_SOURCE_SIZE >> 20);
    }
    if (self->included_size > GLSL_MAX_INCLUDED_SIZE) {
        glsl_fail(&self->context, position,
                  "includes read more than the limit of %d MiB; give the files #pragma once",
                  GLSL_MAX_INCLUDED_SIZE >> 20);
    }
}

static void read_file(assembler *self, const char *text);

static void read_included(assembler *self, const glsl_file *file, uint32_t include_line) {
    glsl_assembly *result = self->result;
    glsl_assembly before = *result;
    uint32_t lines = self->lines;
    uint64_t effects = self->effects;
    size_t promised_size = self->promised_size - file->length - SEAM_SIZE;
    glsl_lexer lexer = self->preprocessor.lexer;
    uint32_t line_offset = self->preprocessor.line_offset;

    push_file(self, file, include_line);
    read_file(self, file->text);

    self->preprocessor.lexer = lexer;
    self->preprocessor.line_offset = line_offset;
    if (self->effects == effects) {
        result->text.size = before.text.size;
        result->runs.size = before.runs.size;
        result->visits.size = before.visits.size;
        self->lines = lines;
        self->promised_size = promised_size;
    }
}

/* `first_line` is the directive's, or that of a comment which leads up to it. */
static void follow_include(assembler *self, uint32_t first_line) {
    reel_position position;
    glsl_include include = read_include(self, &position);
    if (++self->includes > GLSL_MAX_INCLUDES) {
        glsl_fail(&self->context, position,
                  "there are more includes than the limit of %d; give the files #pragma once",
                  GLSL_MAX_INCLUDES);
    }
    reel_error error;
    const glsl_file *file = self->desc->find(self->desc->user, &include, &error);
    if (!file) {
        glsl_fail(&self->context, position, "%s", error.message);
    }
    bool is_read = !map_get(&self->once_only, file->identity);
    self->promised_size += SEAM_SIZE;
    if (is_read) {
        check_depth(self, file, position);
        spend(self, file, position);
    }

    const glsl_lexer *lexer = &self->preprocessor.lexer;
    open_file *open = innermost(self);
    copy_lines(self, open, first_line);
    pass_lines(open, lexer->at_line_start ? lexer->line : UINT32_MAX);
    if (is_read) {
        read_included(self, file, position.line);
    }
    open->pending_offset = self->preprocessor.line_offset;
    open->follows_tokens = self->preprocessor.past_first_line;
}

/* Looks at a live directive that is no conditional. `ahead` is a lexer that stands after its first word. */
static void note_directive(assembler *self, const glsl_token *word, glsl_lexer *ahead) {
    bool is_pragma = is_word(word, "pragma");
    glsl_token operand = {0};
    if (is_pragma || is_word(word, "define")) {
        glsl_lexer_next(ahead, &operand);
    }
    if (is_pragma && is_word(&operand, "once")) {
        if (!map_put(&self->once_only, innermost(self)->file->identity, self)) {
            glsl_fail(&self->context, word->position, "out of memory");
        }
        return;
    }
    self->effects++;
    if (!is_pragma && operand.name) {
        add_to_outline(self, "#", operand.name);
    }
}

static void read_directive(assembler *self, uint32_t first_line) {
    glsl_preprocessor *preprocessor = &self->preprocessor;
    glsl_lexer ahead = preprocessor->lexer;
    glsl_token word;
    glsl_lexer_next(&ahead, &word);
    if (!preprocessor->skipping && is_word(&word, "include")) {
        preprocessor->lexer = ahead;
        follow_include(self, first_line);
        return;
    }

    open_file *open = innermost(self);
    bool is_outermost = preprocessor->conditionals.count == open->outer_conditionals;
    if (is_word(&word, "if") || is_word(&word, "ifdef") || is_word(&word, "ifndef")) {
        open->open_conditional = is_outermost ? word.position : open->open_conditional;
    } else if (is_word(&word, "elif") || is_word(&word, "else") || is_word(&word, "endif")) {
        if (is_outermost) {
            glsl_fail(&self->context, word.position, "#%s without #if", word.name->text);
        }
    } else if (!preprocessor->skipping) {
        note_directive(self, &word, &ahead);
    }
    glsl_handle_directive(preprocessor);
    preprocessor->past_first_line = true;
}

/* Reads the innermost file to its end, and closes it. `text` is its text, zero-terminated. */
static void read_file(assembler *self, const char *text) {
    glsl_preprocessor *preprocessor = &self->preprocessor;
    glsl_lexer *lexer = &preprocessor->lexer;
    const open_file *open = innermost(self);
    glsl_lexer_start(lexer, &self->context, text, open->file->length);
    lexer->line = open->pending_line;
    preprocessor->line_offset = 0;
    for (;;) {
        if (preprocessor->skipping && lexer->at_line_start) {
            glsl_lexer_skip_code(lexer);
        }
        uint32_t line = lexer->line;
        glsl_token token;
        glsl_lexer_next(lexer, &token);
        self->context.position = token.position;
        if (token.kind == TOKEN_END) {
            break;
        }
        if (token.kind == TOKEN_DIRECTIVE) {
            read_directive(self, line);
        } else if (token.kind != TOKEN_NEWLINE && !preprocessor->skipping) {
            note_code(self, &token);
        }
    }
    if (preprocessor->conditionals.count > open->outer_conditionals) {
        glsl_fail(&self->context, open->open_conditional, "this conditional has no #endif");
    }
    pop_file(self);
}

static bool try_parts(assembler *self) {
    if (setjmp(self->context.on_error)) {
        return false;
    }
    glsl_preprocessor_start(&self->preprocessor, &self->context, "", 0);
    while (self->next_part < self->desc->part_count) {
        const glsl_file *part = &self->desc->parts[self->next_part++];
        push_file(self, part, 0);
        read_file(self, memcpy(glsl_alloc(&self->context, part->length + 1), part->text, part->length));
    }
    return true;
}

/* For a position in the file that was closed last. */
static reel_position position_in_result(const glsl_assembly *result, uint32_t visit, reel_position position) {
    for (size_t i = BYTES_COUNT(&result->runs, glsl_line_run); i-- > 0;) {
        const glsl_line_run *run = &BYTES_ITEMS(&result->runs, glsl_line_run)[i];
        if (run->visit == visit && run->file_line <= position.line) {
            return (reel_position){run->source_line + (position.line - run->file_line), position.column};
        }
    }
    return (reel_position){1, 1};
}

/* Copies all that is left, so that the result still tells one shader from another. */
static void finish_after_error(assembler *self) {
    const reel_diagnostic *error = &self->context.diagnostics[self->context.diagnostic_count - 1];
    uint32_t visit = self->depth ? innermost(self)->visit : 0;
    while (self->depth) {
        pop_file(self);
    }
    while (self->next_part < self->desc->part_count) {
        push_file(self, &self->desc->parts[self->next_part++], 0);
        pop_file(self);
    }
    /* Compiling stops at a version that it does not take too, and must get there to report it. */
    if (self->shader.version == 100 || self->shader.webgl2) {
        glsl_assembly_fail(self->result, position_in_result(self->result, visit, error->position),
                           error->message);
    }
}

bool glsl_assemble(const glsl_assembly_desc *desc, glsl_assembly *assembly) {
    *assembly = (glsl_assembly){0};
    assembler *self = calloc(1, sizeof *self);
    if (!self) {
        return false;
    }
    self->desc = desc;
    self->result = assembly;
    self->pool.limit = GLSL_MAX_MEMORY;
    self->shader =
        (glsl_shader){.stage = desc->options.stage, .version = 100, .webgl2 = desc->options.webgl2};
    self->context.pool = &self->pool;
    self->context.shader = &self->shader;
    self->context.options = &desc->options;
    for (size_t i = 0; i < desc->part_count; i++) {
        self->promised_size += desc->parts[i].length + SEAM_SIZE;
    }
    bytes_puts(&assembly->outline, " ");
    if (!try_parts(self)) {
        finish_after_error(self);
    }
    map_free(&self->once_only);
    arena_free(&self->pool);
    free(self);

    assembly->map.visits = BYTES_ITEMS(&assembly->visits, glsl_visit);
    assembly->map.visit_count = BYTES_COUNT(&assembly->visits, glsl_visit);
    assembly->map.runs = BYTES_ITEMS(&assembly->runs, glsl_line_run);
    assembly->map.run_count = BYTES_COUNT(&assembly->runs, glsl_line_run);
    return !assembly->text.failed && !assembly->outline.failed && !assembly->visits.failed &&
           !assembly->runs.failed && !assembly->message.failed;
}

bool glsl_assembly_fail(glsl_assembly *assembly, reel_position position, const char *message) {
    assembly->message.size = 0;
    bytes_puts(&assembly->message, message);
    assembly->map.error = (reel_diagnostic){true, position, bytes_text(&assembly->message)};
    return !assembly->message.failed;
}

void glsl_assembly_free(glsl_assembly *assembly) {
    bytes_free(&assembly->text);
    bytes_free(&assembly->outline);
    bytes_free(&assembly->visits);
    bytes_free(&assembly->runs);
    bytes_free(&assembly->message);
}
