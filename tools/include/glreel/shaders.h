/*
 * An inventory has the distinct shaders of some inputs and the programs that link them. Add the inputs,
 * classify once, and then read the structs or have them written out. See docs/shaders.md.
 */
#ifndef GLREEL_SHADERS_H
#define GLREEL_SHADERS_H

#include <glreel/classification.h>

#include <stdio.h>

/* One input in which a shader was met. */
typedef struct reel_shader_origin {
    const char *path;
    int64_t call; /* The first call or command that compiled it; negative in a shader file. */
    struct reel_shader_origin *next;
} reel_shader_origin;

/* What the browser said of a shader, if the page asked. */
typedef enum reel_shader_verdict {
    REEL_SHADER_VERDICT_UNKNOWN,
    REEL_SHADER_VERDICT_ACCEPTED,
    REEL_SHADER_VERDICT_REJECTED
} reel_shader_verdict;

typedef enum reel_shader_status {
    REEL_SHADER_COLLECTED, /* The inventory has not been classified yet. */
    REEL_SHADER_CLASSIFIED,
    REEL_SHADER_INVALID,      /* Of a program: it does not link. */
    REEL_SHADER_OTHER_VERSION /* A file in GLSL ES 3.10 or later, which is neither checked nor classified. */
} reel_shader_status;

/* Two shaders are one when they agree in stage, in bytes, in the version of WebGL, and in the extensions that
 * can matter to them. */
typedef struct reel_shader {
    size_t index;
    reel_stage stage;
    /* What to compile, zero-terminated. A file's has its includes, preludes and macros: see
     * reel_shader_locate. */
    const char *source;
    size_t source_length;
    const char *original; /* The bytes as they were met; `source`, unless a file was recoded or split. */
    size_t original_length;
    uint32_t extensions; /* Those that were on when it was first compiled; see reel_glsl_find_extension. */
    bool from_file;
    reel_shader_verdict verdict;
    const char *file_name;     /* Like "3fa9c2d1e0b4.frag": from the stage and the bytes alone. */
    const char *label;         /* For messages: the path of a shader file, otherwise `file_name`. */
    const char *title;         /* From `#define SHADER_NAME`, or its line in a file of many; or NULL. */
    reel_shader_origin origin; /* The first of a list. */
    uint64_t draws;            /* Summed over its programs. */
    uint64_t instanced_draws;

    reel_shader_status status;
    int version;
    reel_classification classification; /* Empty unless it is classified. */
    reel_diagnostic error;              /* Of an invalid one. */
    const char *error_excerpt;          /* The error with its source line and a caret, safe for a terminal. */
} reel_shader;

/*
 * The file and line of a position in `source`. The path lives as long as the inventory. It is the `label`
 * itself for the shader's own text, and like "<shadertoy>" for text that is in no file.
 */
REEL_API reel_place reel_shader_locate(const reel_shader *shader, reel_position position);

/* "shadertoy" or "isf" for a file that was completed as that host does, otherwise NULL. */
REEL_API const char *reel_shader_host(const reel_shader *shader);

/* One pair of shaders, however many program objects linked it. */
typedef struct reel_shader_program {
    size_t index;
    reel_shader *shaders[2]; /* By stage. NULL for one that was not attached, or never compiled. */
    uint64_t draws;          /* Draw calls, the instanced ones included. A multi-draw call is one. */
    uint64_t instanced_draws;

    reel_shader_status status;
    const char *link_log;    /* Why it does not link. */
    reel_shader_needs needs; /* Of a classified one. */
} reel_shader_program;

/* A recording that has a program. */
typedef struct reel_title {
    const char *path;
    uint64_t draws; /* With that program. */
    struct reel_title *next;
    uint64_t reserved[2];
} reel_title;

/* The first of a list, which is empty for a program of shader files. */
REEL_API const reel_title *reel_shader_program_titles(const reel_shader_program *program);

/* How much of a game needs one value or feature. */
typedef struct reel_shader_usage {
    size_t shaders;
    size_t programs;
    uint64_t draws;
} reel_shader_usage;

/* Owns all that it points to, and the caller only reads it. Shaders and programs never move. */
typedef struct reel_inventory {
    reel_shader **shaders; /* In order of first appearance, like the programs. */
    size_t shader_count;
    reel_shader_program **programs;
    size_t program_count;
    uint64_t draws; /* With those that had no program. */
    uint64_t instanced_draws;
    size_t read_files;    /* With the skipped ones. */
    size_t skipped_files; /* In folders: neither shaders nor recordings. */
    bool is_incomplete;   /* Some input could not be read to its end. */

    bool is_classified;           /* The rest is zero until then. */
    reel_shader_needs needs;      /* Of every classified shader. */
    reel_unity_set drawn_require; /* Of the programs that drew. */
    reel_shader_usage value_usage[32];
    reel_shader_usage feature_usage[32];
    size_t status_counts[8]; /* Of shaders. */
    size_t branch_counts[3]; /* By kind, without the generated ones. */
    size_t warning_count;
} reel_inventory;

/* Why a file in a folder was passed over. */
typedef enum reel_skip_reason {
    REEL_SKIP_NO_MAIN, /* Not in its includes or preludes either. */
    REEL_SKIP_PRELUDE,
    REEL_SKIP_OTHER_STAGE,
    REEL_SKIP_OTHER_LANGUAGE,
    REEL_SKIP_TOO_LARGE,
    REEL_SKIP_NOT_GLSL,
    REEL_SKIP_REASON_COUNT
} reel_skip_reason;

/* The name that JSON uses. */
REEL_API const char *reel_skip_reason_name(reel_skip_reason reason);

typedef struct reel_skipped_file {
    const char *path;
    reel_skip_reason reason;
    uint64_t reserved[2];
} reel_skipped_file;

/* NULL from `skipped_files` on. Valid until more is added. */
REEL_API const reel_skipped_file *reel_inventory_skipped_file(const reel_inventory *inventory, size_t index);

/* For shader files, which say less about themselves than a recording does. None of it touches one. */
typedef struct reel_inventory_options {
    bool has_stage; /* Use `stage` for a file whose name and text do not tell. */
    reel_stage stage;
    uint32_t disabled_extensions; /* All others are available. */

    /* Optional. Hears of each file in a folder that could not be read, but for the one that is returned. */
    void (*warn)(void *user, const reel_error *problem);
    void *user;

    /* Each list may be NULL, and ends with NULL. An inventory reads an include or a prelude only once. */
    const char *const *include_folders;
    const char *const *defines; /* Each "NAME" (defined as 1) or "NAME=TEXT". */
    const char *const
        *preludes; /* Files that go ahead of each shader; one named like x.vert, of that stage. */
    uint64_t reserved[5];
} reel_inventory_options;

REEL_API reel_status reel_inventory_create(reel_inventory **inventory, reel_error *error);
REEL_API void reel_inventory_destroy(reel_inventory *inventory);

/* Tries the macros and reads the preludes. Adding does so too, but this tells a bad option from a bad input.
 */
REEL_API reel_status reel_inventory_check_options(reel_inventory *inventory,
                                                  const reel_inventory_options *options, reel_error *error);

/*
 * Adds a trace, a Spector.js capture, a shader file or a folder of them, recognised by content. `options` may
 * be NULL. What was gathered before a failure stays: after REEL_ERROR_INCOMPLETE it is all that the input
 * holds. A folder goes on past a bad file, and returns the gravest failure.
 */
REEL_API reel_status reel_inventory_add(reel_inventory *inventory, const char *path,
                                        const reel_inventory_options *options, reel_error *error);

/* Makes a program of each x.vert and x.frag among the files; with `any_names`, of each two of different
 * stages. */
REEL_API reel_status reel_inventory_pair_files(reel_inventory *inventory, bool any_names, reel_error *error);

/* Compiles, links and classifies. Nothing can be added after it. Fails only when out of memory. */
REEL_API reel_status reel_inventory_classify(reel_inventory *inventory, reel_error *error);

/* The rest is for a classified inventory. The caller checks a stream for errors. */

/* For a terminal. With `is_brief`, only the invalid shaders come before the totals. */
REEL_API void reel_inventory_print(const reel_inventory *inventory, bool is_brief, FILE *stream);

/*
 * Writes each source and manifest.json into `folder`. Unless `overwrite`, it first refuses to replace a
 * shader that was edited, or another program's manifest.json.
 */
REEL_API reel_status reel_inventory_extract(const reel_inventory *inventory, const char *folder,
                                            bool overwrite, reel_error *error);

/* A check for CI: the values that no line of a shader may need. */
typedef struct reel_gate {
    reel_unity_set forbidden;
    reel_unity_set undeclared; /* Those that a Unity shader does not declare... */
    const char *declared_path; /* ...and its file, for messages. */
    uint64_t reserved[4];
} reel_gate;

typedef enum reel_gate_verdict {
    REEL_GATE_PASSED,
    REEL_GATE_FAILED,
    REEL_GATE_INCOMPLETE /* Some input is missing, or a shader that may draw could not be classified. */
} reel_gate_verdict;

REEL_API reel_gate_verdict reel_gate_judge(const reel_gate *gate, const reel_inventory *inventory);

/* Each line that fails, and the verdict. */
REEL_API void reel_gate_print(const reel_gate *gate, const reel_inventory *inventory, FILE *stream);

/* `gate` may be NULL. Fails only when out of memory. */
REEL_API reel_status reel_inventory_write_json(const reel_inventory *inventory, const reel_gate *gate,
                                               FILE *stream, reel_error *error);

#endif
