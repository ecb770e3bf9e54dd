/*
 * Finds the stages in Unity's compiled shaders. "Compile and show code" puts each program under a line like
 * `-- Vertex shader for "gles3":`. A built asset has it in quotes under `SubProgram "gles3 " {`, and may
 * begin it with a tag like `!!GLES3`.
 */
#include "shaders/input/unity_text.h"

#include "shaders/input/words.h"

static const char *next_line(const char *line) {
    const char *end = strchrnul(line, '\n');
    return *end ? end + 1 : end;
}

static const char *skip_blanks(const char *text) {
    return text + strspn(text, " \t");
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* The name of the line's directive, or "". */
static const char *find_directive(const char *line) {
    line = skip_blanks(line);
    return *line == '#' ? skip_blanks(line + 1) : "";
}

static bool opens_section(const char *line, reel_stage stage) {
    const char *name = find_directive(line);
    return starts_with_one_of(name, " ifdef ", false) &&
           starts_with_one_of(skip_blanks(name + word_length(name)),
                              stage == REEL_VERTEX ? " VERTEX " : " FRAGMENT ", false);
}

/* Looks from `line` on, outside any conditional. */
static bool find_section(const char *code, const char *line, reel_stage stage, span *section) {
    int depth = 0;
    bool is_inside = false;
    for (; *line; line = next_line(line)) {
        const char *name = find_directive(line);
        if (starts_with_one_of(name, " if ifdef ifndef ", false) && depth++ == 0) {
            is_inside = opens_section(line, stage);
            section->start = (size_t)(next_line(line) - code);
        } else if (starts_with_one_of(name, " endif ", false) && --depth == 0 && is_inside) {
            section->end = (size_t)(line - code);
            return true;
        }
    }
    return false;
}

static bool find_sections(const char *code, const char *start, unity_program *program) {
    return find_section(code, start, REEL_VERTEX, &program->sections[REEL_VERTEX]) &&
           find_section(code, start, REEL_FRAGMENT, &program->sections[REEL_FRAGMENT]);
}

void unity_adapt_to_webgl(bytes *text) {
    static const char line[] = "#define UNITY_SUPPORTS_UNIFORM_LOCATION 1";
    for (char *at = strchr(bytes_text(text), '#'); at; at = strchr(at + 1, '#')) {
        if (starts_with(at, line)) {
            at[strlen(line) - 1] = '0';
        }
    }
}

bool unity_find_program(const char *code, unity_program *program) {
    *program = (unity_program){.whole = {0, strlen(code)}};
    return find_sections(code, code, program);
}

bool unity_is_listing(const char *code) {
    code += strspn(code, SPACES);
    return starts_with_one_of(code, " Shader ", false) &&
           code[strlen("Shader") + strspn(code + strlen("Shader"), SPACES)] == '"';
}

/* The platform that the line announces, or NULL. */
static const char *find_platform(const char *line) {
    static const char *const headings[] = {"SubProgram \"", "-- Vertex shader for \""};
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        if (starts_with(line, headings[i])) {
            return line + strlen(headings[i]);
        }
    }
    return NULL;
}

/* Where a program's text may begin, in this line or the next; or NULL. */
static const char *find_program_start(const char *line) {
    if (starts_with(line, "Shader Disassembly:")) {
        return next_line(line);
    }
    if (*line != '"') {
        return opens_section(line, REEL_VERTEX) ? line : NULL;
    }
    const char *tag = line + 1 + strspn(line + 1, "!");
    return tag > line + 1 ? tag + word_length(tag) : tag;
}

/* Whether a vertex section comes before anything else begins. What lies between belongs to both stages. */
static bool leads_to_section(const char *line) {
    for (; *line; line = next_line(line)) {
        if (opens_section(line, REEL_VERTEX)) {
            return true;
        }
        if (find_platform(skip_blanks(line)) || find_program_start(skip_blanks(line))) {
            return false;
        }
    }
    return false;
}

reel_status unity_next_program(const char *text, unity_listing *listing) {
    unity_program *program = &listing->program;
    for (const char *line = text + listing->offset; *line; line = next_line(line), listing->lines++) {
        const char *platform = find_platform(skip_blanks(line));
        listing->is_for_gles = platform ? starts_with(platform, "gles") : listing->is_for_gles;
        const char *start = listing->is_for_gles ? find_program_start(skip_blanks(line)) : NULL;
        if (!start || !leads_to_section(start)) {
            continue;
        }
        program->lines_before = listing->lines + (start == next_line(line));
        if (!find_sections(text, start, program)) {
            return REEL_ERROR_INCOMPLETE;
        }
        size_t vertex_end = program->sections[REEL_VERTEX].end;
        size_t fragment_end = program->sections[REEL_FRAGMENT].end;
        program->whole =
            (span){(size_t)(start - text), vertex_end > fragment_end ? vertex_end : fragment_end};
        for (; line < text + program->whole.end; line = next_line(line)) {
            listing->lines++;
        }
        listing->offset = program->whole.end;
        return REEL_OK;
    }
    return REEL_END;
}

void unity_copy_stage(const char *text, const unity_program *program, reel_stage stage, bytes *padded,
                      bytes *bare) {
    span own = program->sections[stage];
    span other = program->sections[stage == REEL_VERTEX ? REEL_FRAGMENT : REEL_VERTEX];
    for (size_t start = program->whole.start, end; start < program->whole.end; start = end) {
        end = (size_t)(next_line(text + start) - text);
        bool is_guard = end == own.start || start == own.end;
        if (is_guard || (end >= other.start && start <= other.end)) {
            bytes_puts(padded, "\n");
        } else {
            bytes_append(padded, text + start, end - start);
            bytes_append(bare, text + start, end - start);
        }
    }
}
