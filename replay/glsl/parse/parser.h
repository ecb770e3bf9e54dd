/* A recursive-descent parser that checks and types each node as it makes it. */
#ifndef GLSL_PARSE_PARSER_H
#define GLSL_PARSE_PARSER_H

#include "glsl/preprocess/preprocessor.h"

/* A tree's variable or function is the first member of its record. */
typedef struct variable_record {
    glsl_variable variable;
    bool is_const_parameter;
    bool starts_true;      /* A bool whose initialiser is known to be. */
    bool is_unsized;       /* A built-in array of distances that the shader has not declared... */
    uint32_t indexed_size; /* ...and the size that its indices need. */
} variable_record;

typedef struct function_record {
    glsl_function function;
    struct function_record *next_overload;
    bool has_prototype;
    glsl_list calls;     /* The GLSL_CALL nodes in its body. */
    uint32_t call_depth; /* 0 until it is known. */
    bool is_being_visited;
    uint64_t inlined_size; /* Known with call_depth. */
} function_record;

typedef struct glsl_reference {
    glsl_variable *variable;
    const function_record *function; /* NULL in a global's initialiser. */
} glsl_reference;

typedef enum glsl_symbol_kind {
    SYMBOL_VARIABLE,
    SYMBOL_STRUCT,
    SYMBOL_FUNCTION,
    SYMBOL_BLOCK
} glsl_symbol_kind;

typedef struct glsl_symbol {
    glsl_symbol_kind kind;
    uint32_t level; /* Of its scope. */
    glsl_name *name;
    struct glsl_symbol *hidden; /* The outer one of the same name. */
    struct glsl_symbol *next_in_scope;
    union {
        glsl_variable *variable;
        const glsl_struct *structure;
        function_record *overloads;
    };
} glsl_symbol;

typedef struct glsl_scope {
    uint32_t level; /* 0 for the global scope. */
    glsl_symbol *symbols;
    uint8_t default_precisions[GLSL_STRUCT + 1]; /* By glsl_base. */
} glsl_scope;

typedef struct glsl_statement_list {
    const glsl_statement *first;
    glsl_statement *last;
} glsl_statement_list;

typedef struct glsl_parser {
    glsl_context *context;
    glsl_shader *shader;
    glsl_preprocessor preprocessor;
    glsl_token token;
    glsl_token following; /* Read only by glsl_peek. */
    bool has_following;
    const glsl_expression *first_operand; /* Already read, when an expression began like a declaration. */

    glsl_scope scope;
    function_record *function; /* Whose body is being read. */
    uint32_t nesting;
    uint32_t statement_depth;
    glsl_loop *loop; /* The innermost. */
    uint32_t switch_depth;
    bool has_break; /* The innermost loop or switch, so far. */
    uint32_t return_count;
    uint32_t untaken_depth;        /* The sides of constant `if`s around this point that are never taken. */
    uint32_t stand_in_count;       /* Of variables that the context lacks, named in such sides. */
    glsl_list doubtful_conditions; /* Of loops that end only if a variable is written somewhere. */
    bool blocks_are_row_major;
    uint32_t loose_frag_data; /* Mentions of gl_FragData that have no known index. */
    uint64_t private_size;    /* Of all variables but attributes, uniforms and varyings. */

    glsl_list references; /* Of glsl_reference: one for each GLSL_VARIABLE node in the tree. */
    glsl_list variables;
    glsl_list functions;
    glsl_list structs;
    glsl_list blocks; /* Of glsl_block_declaration. */
    glsl_statement_list globals;
} glsl_parser;

#define PARSE_FAIL(parser, ...) glsl_fail((parser)->context, __VA_ARGS__)

/* The array_size of "[]", until an initialiser or a constructor's arguments give one. */
#define OPEN_ARRAY_SIZE UINT32_MAX

static inline bool glsl_parses_300(const glsl_parser *parser) {
    return parser->shader->version == 300;
}

static inline glsl_type glsl_basic_type(glsl_base base, unsigned rows, unsigned columns) {
    return (glsl_type){.base = (uint8_t)base, .rows = (uint8_t)rows, .columns = (uint8_t)columns};
}

static inline bool glsl_is_scalar(glsl_type type, glsl_base base) {
    return type.base == base && type.rows == 1 && !type.array_size;
}

/* A scalar, vector or matrix. */
static inline bool glsl_is_basic(glsl_type type) {
    return type.base >= GLSL_FLOAT && type.base <= GLSL_UINT && !type.array_size;
}

/* A scalar or vector of int or uint. */
static inline bool glsl_is_integer(glsl_type type) {
    return glsl_type_is_integer(type) && !type.array_size;
}

static inline bool glsl_is_scalar_integer(glsl_type type) {
    return glsl_is_integer(type) && type.rows == 1;
}

static inline bool glsl_has_sampler(glsl_type type) {
    return glsl_type_samplers(type) > 0;
}

static inline bool glsl_takes_precision(glsl_type type) {
    return type.base != GLSL_VOID && type.base != GLSL_BOOL && type.base != GLSL_STRUCT;
}

/* tokens.c */

void glsl_advance(glsl_parser *parser);
const glsl_token *glsl_peek(glsl_parser *parser);
void glsl_expect(glsl_parser *parser, char punctuation);

/* Fails at the present token. `wanted` is like "an expression". */
noreturn void glsl_fail_unexpected(glsl_parser *parser, const char *wanted);

static inline glsl_keyword glsl_keyword_of(const glsl_token *token) {
    return token->name ? token->name->word->keyword : KEYWORD_NONE;
}

static inline bool glsl_accept(glsl_parser *parser, uint8_t kind) {
    if (parser->token.kind != kind) {
        return false;
    }
    glsl_advance(parser);
    return true;
}

static inline bool glsl_accept_keyword(glsl_parser *parser, glsl_keyword keyword) {
    return glsl_keyword_of(&parser->token) == keyword && glsl_accept(parser, TOKEN_NAME);
}

static inline glsl_token glsl_expect_identifier(glsl_parser *parser) {
    glsl_token token = parser->token;
    if (!glsl_accept_keyword(parser, KEYWORD_NONE)) {
        glsl_fail_unexpected(parser, "a name");
    }
    return token;
}

/* For messages: like "vec3" or "Light[4]". */
const char *glsl_describe_type(glsl_parser *parser, glsl_type type);

/* symbols.c */

/* Returns the outer scope, to give to glsl_leave_scope. */
glsl_scope glsl_enter_scope(glsl_parser *parser);
void glsl_leave_scope(glsl_parser *parser, glsl_scope outer);

void glsl_check_not_reserved(glsl_parser *parser, const glsl_token *name);
glsl_symbol *glsl_declare(glsl_parser *parser, const glsl_token *name, glsl_symbol_kind kind);
glsl_variable *glsl_new_variable(glsl_parser *parser, const char *name, reel_position position,
                                 glsl_type type, glsl_storage storage);

/* The user's or built-in variable of this name. */
glsl_variable *glsl_find_variable(glsl_parser *parser, const glsl_token *name);

/* Fails unless the shader has enabled the extension that `name` belongs to. 0 is no extension. */
void glsl_use_extension(glsl_parser *parser, uint32_t extension, const glsl_token *name);

/* builtin_variables.c */

/* Fails when this version and stage have none of that name. */
glsl_variable *glsl_find_builtin_variable(glsl_parser *parser, const glsl_token *name);

/* A literal for a constant like gl_MaxDrawBuffers, or NULL for another name. */
const glsl_expression *glsl_make_builtin_constant(glsl_parser *parser, const glsl_token *name);

/* qualifiers.c */

typedef struct glsl_layout {
    bool is_given;
    bool has_location;
    bool has_index;
    bool has_order; /* Row or column major. */
    bool is_row_major;
    bool is_std140;
    bool has_depth;
    int32_t location;
    int32_t index;
    int32_t view_count;
} glsl_layout;

/* All that comes before a type, but for its precision. */
typedef struct glsl_qualifiers {
    reel_position position;
    glsl_keyword storage_keyword; /* KEYWORD_NONE when there is none. */
    glsl_storage storage;
    bool is_invariant;
    bool is_interpolated; /* It has one of the next two. */
    uint8_t interpolation;
    uint8_t sampling;
    glsl_layout layout;
} glsl_qualifiers;

void glsl_parse_qualifiers(glsl_parser *parser, glsl_qualifiers *qualifiers);

static inline bool glsl_has_no_qualifier(const glsl_qualifiers *qualifiers) {
    return !qualifiers->storage_keyword && !qualifiers->is_invariant && !qualifiers->is_interpolated &&
           !qualifiers->layout.is_given;
}

/* interface.c */

/* Fails unless variables of this type can have these qualifiers. */
void glsl_check_qualifiers(glsl_parser *parser, const glsl_qualifiers *qualifiers, glsl_type type);

/* Fails unless this variable can have them, and gives them to it. */
void glsl_qualify_variable(glsl_parser *parser, const glsl_qualifiers *qualifiers, glsl_variable *variable);

/* The same for a declaration whose name starts with gl_. */
void glsl_redeclare_builtin(glsl_parser *parser, const glsl_qualifiers *qualifiers, const glsl_token *name,
                            glsl_type type);

/* The checks of outputs that need the whole shader. They fill in its masks. */
void glsl_finish_outputs(glsl_parser *parser);

/* blocks.c: each reads from after the qualifiers. */

void glsl_parse_uniform_block(glsl_parser *parser, const glsl_qualifiers *qualifiers);
void glsl_parse_default_layout(glsl_parser *parser, const glsl_qualifiers *qualifiers);

/* types.c */

/* The field's number, or -1. */
int glsl_find_field(const glsl_parser *parser, const glsl_struct *structure, const glsl_name *name);

static inline bool glsl_starts_type(const glsl_token *token) {
    const glsl_name *name = token->name;
    return name &&
           (name->word->keyword == KEYWORD_TYPE || (name->symbol && name->symbol->kind == SYMBOL_STRUCT));
}

/* The type that a keyword or a struct's name stands for, without precision. */
static inline glsl_type glsl_named_type(const glsl_token *token) {
    const glsl_word *word = token->name->word;
    if (word->keyword == KEYWORD_TYPE) {
        return glsl_basic_type(word->value, word->rows, word->columns);
    }
    return (glsl_type){
        .base = GLSL_STRUCT, .rows = 1, .columns = 1, .structure = token->name->symbol->structure};
}

/* `type` with this precision, or else the default one. */
glsl_type glsl_with_precision(glsl_parser *parser, reel_position position, glsl_type type,
                              glsl_precision precision);

/* Fills in the default precision. */
glsl_type glsl_parse_type(glsl_parser *parser);

/* `type` with the array size that follows, if one does. */
glsl_type glsl_parse_array_suffix(glsl_parser *parser, glsl_type type);

/* The same, where GLSL ES 3.00 allows "[]". */
glsl_type glsl_parse_open_array_suffix(glsl_parser *parser, glsl_type type);

/* An array of `size` of them, within the limit. */
glsl_type glsl_array_type(glsl_parser *parser, reel_position position, glsl_type element, uint32_t size);

/* A struct with no fields yet. `name` may be NULL. */
glsl_struct *glsl_begin_struct(glsl_parser *parser, const glsl_name *name);

/* Reads one declaration of fields, from its type on, and adds them to the struct and to `fields`. */
void glsl_parse_fields(glsl_parser *parser, glsl_struct *structure, glsl_list *fields);

glsl_type glsl_end_struct(glsl_parser *parser, glsl_struct *structure, glsl_list fields);

void glsl_parse_default_precision(glsl_parser *parser);

/* Counts a variable against the limits on size. */
void glsl_check_variable_size(glsl_parser *parser, const glsl_variable *variable);

/* expressions.c */

const glsl_expression *glsl_parse_expression(glsl_parser *parser);
const glsl_expression *glsl_parse_assignment(glsl_parser *parser);
const glsl_expression *glsl_parse_conditional(glsl_parser *parser);

/* From the opening bracket. */
const glsl_expression *glsl_parse_constructor(glsl_parser *parser, reel_position position, glsl_type type);

/* nodes.c */

static inline uint32_t glsl_saturate(uint64_t size) {
    return size < UINT32_MAX ? (uint32_t)size : UINT32_MAX;
}

static inline uint64_t glsl_expression_size(const glsl_expression *node) {
    return node->value ? 1 : node->size;
}

/* A driver turns the labels of a switch, or the scalars of a comparison, into one chain, in square time. */
static inline uint64_t glsl_chain_size(uint64_t links) {
    enum {
        SHORT_CHAIN = 32
    };
    return links * links / SHORT_CHAIN;
}

/* Copies the operands, and derives from them all that does not depend on the types. */
static inline glsl_expression *glsl_new_node(glsl_parser *parser, glsl_expression_kind kind,
                                             reel_position position, const glsl_expression *const *operands,
                                             uint32_t operand_count) {
    glsl_expression *node = glsl_alloc(parser->context, sizeof *node + operand_count * sizeof(void *));
    const glsl_expression **copies = (const glsl_expression **)(node + 1);
    node->kind = kind;
    node->position = position;
    node->operands = copies;
    node->operand_count = operand_count;
    uint16_t deepest = 0;
    uint64_t size = 1;
    bool is_constant = true;
    bool has_side_effects = false;
    bool is_arithmetic = kind != GLSL_INDEX && kind != GLSL_CONDITIONAL;
    for (uint32_t i = 0; i < operand_count; i++) {
        const glsl_expression *operand = copies[i] = operands[i];
        deepest = operand->depth > deepest ? operand->depth : deepest;
        size += glsl_expression_size(operand);
        is_constant &= operand->is_constant;
        has_side_effects |= operand->has_side_effects;
        is_arithmetic &= operand->is_arithmetic;
    }
    node->depth = deepest + 1;
    node->size = glsl_saturate(size);
    node->is_constant = is_constant;
    node->has_side_effects = has_side_effects;
    node->is_arithmetic = is_arithmetic;
    if (node->depth > GLSL_MAX_EXPRESSION_DEPTH) {
        PARSE_FAIL(parser, position, "the expression is deeper than the limit of %d; split it",
                   GLSL_MAX_EXPRESSION_DEPTH);
    }
    return node;
}

/* Gives the typed node its value if its operands have theirs. */
const glsl_expression *glsl_finish_node(glsl_parser *parser, glsl_expression *node);

/* The highest among the operands, if the node's type has a precision at all. */
void glsl_derive_precision(glsl_expression *node);

glsl_expression *glsl_make_literal(glsl_parser *parser, reel_position position, glsl_base base,
                                   glsl_scalar value);
const glsl_expression *glsl_make_reference(glsl_parser *parser, const glsl_token *name);
const glsl_expression *glsl_make_index(glsl_parser *parser, reel_position position,
                                       const glsl_expression *operand, const glsl_expression *index);
const glsl_expression *glsl_make_selection(glsl_parser *parser, const glsl_expression *operand,
                                           const glsl_token *name);

const glsl_expression *glsl_make_length(glsl_parser *parser, reel_position position,
                                        const glsl_expression *array);

/* references.c */

/* For the latest expression, when it does not become a part of the tree. */
void glsl_forget_references(glsl_parser *parser, const glsl_expression *node);

void glsl_activate_references(glsl_parser *parser);

/* operators.c */

/* Fails unless `target` can be assigned to, and marks its variable as written. */
void glsl_check_writable(glsl_parser *parser, const glsl_expression *target);

/* Fails unless a value of type `from` can be copied to a place of type `to`. */
void glsl_check_copy(glsl_parser *parser, reel_position position, glsl_type to, glsl_type from);

void glsl_check_condition(glsl_parser *parser, const glsl_expression *condition);

/* GLSL_ADD is the unary plus. */
const glsl_expression *glsl_make_unary(glsl_parser *parser, reel_position position, glsl_operator op,
                                       const glsl_expression *operand);
const glsl_expression *glsl_make_binary(glsl_parser *parser, reel_position position, glsl_operator op,
                                        const glsl_expression *left, const glsl_expression *right);
const glsl_expression *glsl_make_assignment(glsl_parser *parser, reel_position position, glsl_operator op,
                                            const glsl_expression *left, const glsl_expression *right);
const glsl_expression *glsl_make_conditional(glsl_parser *parser, reel_position position,
                                             const glsl_expression *const operands[3]);
const glsl_expression *glsl_make_sequence(glsl_parser *parser, reel_position position,
                                          const glsl_expression *left, const glsl_expression *right);

/* calls.c */

const glsl_expression *glsl_make_constructor(glsl_parser *parser, reel_position position, glsl_type type,
                                             const glsl_expression *const *arguments, uint32_t count);

/* Of a built-in or user function. */
const glsl_expression *glsl_make_call(glsl_parser *parser, const glsl_token *name,
                                      const glsl_expression *const *arguments, uint32_t count);

/* The user function of this name with these parameter types, or NULL. */
function_record *glsl_find_overload(const glsl_symbol *symbol, const glsl_type *types, uint32_t count);

/* builtins.c */

typedef struct glsl_builtin_match {
    glsl_builtin_function function;
    glsl_type result;
    uint32_t extension;
} glsl_builtin_match;

bool glsl_match_builtin(glsl_parser *parser, glsl_name *name, const glsl_type *types, uint32_t count,
                        glsl_builtin_match *match);

/* Whether a built-in function keeps a shader of GLSL ES 3.00 from giving this name to one of its own. */
bool glsl_is_reserved_for_builtin(glsl_parser *parser, glsl_name *name);

/* fetches.c: the texture functions of GLSL ES 3.00. */

/* The result, or void when no overload takes these types. */
glsl_type glsl_match_fetch(glsl_builtin_function function, reel_stage stage, const glsl_type *types,
                           uint32_t count);

/* Fails when the call has an offset that is not a constant within the limits. */
void glsl_check_fetch_offset(glsl_parser *parser, const glsl_expression *call);

/* declarations.c, functions.c, statements.c and loops.c */

bool glsl_starts_declaration(glsl_parser *parser);

/* Adds a GLSL_DECLARATION to `list` for each variable that is not an attribute, uniform or varying. */
void glsl_parse_declaration(glsl_parser *parser, glsl_statement_list *list);

/* Adds a GLSL_DECLARATION to `list`, and returns the assignment that stands for the condition. */
const glsl_expression *glsl_parse_declared_condition(glsl_parser *parser, glsl_statement_list *list);

/* A prototype or a definition, from the bracket after its name. */
void glsl_parse_function(glsl_parser *parser, glsl_type result, const glsl_token *name);

/* A block in the present scope. */
const glsl_statement *glsl_parse_block(glsl_parser *parser);

/* Adds one statement to `list`, or any number for a declaration. */
void glsl_parse_statement(glsl_parser *parser, glsl_statement_list *list);

/* An expression and its ";". */
void glsl_parse_expression_statement(glsl_parser *parser, glsl_statement_list *list);

/* One statement, in the present scope or in its own. */
const glsl_statement *glsl_parse_single(glsl_parser *parser);
const glsl_statement *glsl_parse_scoped_single(glsl_parser *parser);

/* These read from after the keyword, and fill in the statement. */
void glsl_parse_for(glsl_parser *parser, glsl_statement *statement);
void glsl_parse_while(glsl_parser *parser, glsl_statement *statement);
void glsl_parse_do(glsl_parser *parser, glsl_statement *statement);

/* For the end of the shader, when it is known which variables are written. */
void glsl_check_doubtful_loops(glsl_parser *parser);

glsl_statement *glsl_add_statement(glsl_parser *parser, glsl_statement_list *list, glsl_statement_kind kind,
                                   reel_position position);

/* appendix_a.c: each fails for what WebGL does not allow in GLSL ES 1.00. `position` is where that part
 * begins. */

void glsl_limit_loop_init(glsl_parser *parser, reel_position position, const glsl_loop *loop);
void glsl_limit_loop_condition(glsl_parser *parser, reel_position position, const glsl_loop *loop);
void glsl_limit_loop_step(glsl_parser *parser, reel_position position, const glsl_loop *loop);
void glsl_limit_index(glsl_parser *parser, const glsl_expression *operand, const glsl_expression *index);

/* Whether the three parts of a loop's header would pass. */
bool glsl_has_counting_header(const glsl_loop *loop);

/* shader.c */

/* Parses `text` and fills in the context's shader. */
void glsl_parse_shader(glsl_context *context, const char *text, size_t length);

#endif
