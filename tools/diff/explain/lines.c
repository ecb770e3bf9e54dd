/* The lines in which two shaders differ. Indentation and empty lines do not count. */
#include "diff/explain/align.h"
#include "diff/explain/changes.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    MOST_SCORES = 1 << 18,
    MOST_LINES = 6, /* That are listed of one shader. */
    LONGEST_QUOTE = 160,
    QUOTED_BEFORE = 40, /* Of a long line: how much is shown before the first character that differs. */
};

typedef struct source_line {
    const char *text;
    size_t length;
    size_t number;
    uint64_t hash;
} source_line;

static void split(const char *source, bytes *lines) {
    for (size_t number = 1; *source; number++) {
        size_t length = strcspn(source, "\n");
        source_line line = {source, length, number};
        source += length + (source[length] != '\0');
        while (line.length > 0 && isspace((unsigned char)*line.text)) {
            line.text++;
            line.length--;
        }
        while (line.length > 0 && isspace((unsigned char)line.text[line.length - 1])) {
            line.length--;
        }
        line.hash = hash_data(0, line.text, line.length);
        if (line.length > 0) {
            bytes_append(lines, &line, sizeof line);
        }
    }
}

static const source_line *line_at(const bytes *lines, size_t index) {
    return index == ALIGN_NONE ? NULL : &BYTES_ITEMS(lines, source_line)[index];
}

static uint32_t score(const void *user, size_t first, size_t second) {
    const bytes *lines = user;
    return line_at(&lines[0], first)->hash == line_at(&lines[1], second)->hash ? ALIGN_SAME : 0;
}

/* Where to start quoting. A minified shader is one long line. */
static size_t quote_start(const source_line *const lines[2]) {
    size_t shared = 0;
    while (lines[0] && lines[1] && shared < MIN(lines[0]->length, lines[1]->length) &&
           lines[0]->text[shared] == lines[1]->text[shared]) {
        shared++;
    }
    return shared > LONGEST_QUOTE - QUOTED_BEFORE ? shared - QUOTED_BEFORE : 0;
}

static void add_line(change *out, const char *shader, const source_line *const lines[2]) {
    size_t start = quote_start(lines);
    bytes quotes[2] = {0};
    const char *values[2] = {0};
    for (size_t side = 0; side < 2; side++) {
        if (lines[side]) {
            size_t rest = lines[side]->length - start;
            bytes_printf(&quotes[side], "`%s%.*s%s`", start ? "..." : "", (int)MIN(rest, LONGEST_QUOTE),
                         lines[side]->text + start, rest > LONGEST_QUOTE ? "..." : "");
            values[side] = bytes_text(&quotes[side]);
        }
    }
    add_difference(out, FACT_SHADER, values, "%s line %zu", shader, lines[lines[1] ? 1 : 0]->number);
    bytes_free(&quotes[0]);
    bytes_free(&quotes[1]);
}

static size_t count_lacking(const aligned *places, size_t count, size_t side) {
    size_t lacking = 0;
    while (lacking < count && places[lacking].items[side] == ALIGN_NONE) {
        lacking++;
    }
    return lacking;
}

/* Lost lines that added ones follow are taken to have become those. */
static void add_lines(change *out, const char *shader, const bytes lines[2], const aligned *places,
                      size_t count) {
    size_t listed = 0;
    for (size_t place = 0; place < count;) {
        size_t lost = count_lacking(places + place, count - place, 1);
        size_t added = count_lacking(places + place + lost, count - place - lost, 0);
        for (size_t i = 0; i < MAX(lost, added); i++) {
            const source_line *const pair[2] = {
                line_at(&lines[0], i < lost ? places[place + i].items[0] : ALIGN_NONE),
                line_at(&lines[1], i < added ? places[place + lost + i].items[1] : ALIGN_NONE),
            };
            if (listed++ < MOST_LINES) {
                add_line(out, shader, pair);
            } else {
                out->more_differences++;
            }
        }
        place += MAX(lost + added, 1);
    }
}

bool compare_sources(change *out, const fact *const facts[2]) {
    if (strcmp(facts[0]->source, facts[1]->source) == 0) {
        return true;
    }
    bytes lines[2] = {0};
    split(facts[0]->source, &lines[0]);
    split(facts[1]->source, &lines[1]);
    align_desc desc = {{BYTES_COUNT(&lines[0], source_line), BYTES_COUNT(&lines[1], source_line)},
                       score,
                       lines,
                       MOST_SCORES};
    size_t count;
    aligned *places = lines[0].failed || lines[1].failed ? NULL : align(&desc, &count);
    if (places) {
        add_lines(out, facts[0]->name, lines, places, count);
    }
    bool is_done = places != NULL;
    free(places);
    bytes_free(&lines[0]);
    bytes_free(&lines[1]);
    return is_done;
}
