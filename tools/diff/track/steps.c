#include "diff/track/steps.h"

#include <inttypes.h>

/* Each of the three stores may take this much for one frame. */
enum {
    MAX_LOG_BYTES = 192 << 20
};

void step_log_restart(step_log *log, bool keeps) {
    log->steps.size = 0;
    log->facts.size = 0;
    arena_free(&log->memory);
    map_free(&log->copies);
    log->memory.limit = MAX_LOG_BYTES;
    log->is_keeping = keeps;
    log->has_overflowed = false;
}

void step_log_free(step_log *log) {
    step_log_restart(log, false);
    bytes_free(&log->steps);
    bytes_free(&log->facts);
    bytes_free(&log->line);
}

static void *require_room(step_log *log, void *room) {
    if (!room) {
        log->has_overflowed = true;
        log->is_keeping = false;
    }
    return room;
}

static void *extend(step_log *log, bytes *items, size_t size) {
    return require_room(log, items->size < MAX_LOG_BYTES ? bytes_extend(items, size) : NULL);
}

static const char *format_text(step_log *log, const char *format, va_list arguments) {
    log->line.size = 0;
    bytes_vprintf(&log->line, format, arguments);
    const char *text = require_room(log, arena_string(&log->memory, bytes_text(&log->line), log->line.size));
    return text ? text : "";
}

const char *step_text(step_log *log, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_text(log, format, arguments);
    va_end(arguments);
    return text;
}

const void *step_find_copy(const step_log *log, uint64_t hash, size_t size) {
    return map_get(&log->copies, HASH(hash, size));
}

const void *step_copy(step_log *log, uint64_t hash, const void *data, size_t size) {
    const void *known = step_find_copy(log, hash, size);
    if (known) {
        return known;
    }
    char *copy = arena_string(&log->memory, data, size);
    return require_room(log, copy && map_put(&log->copies, HASH(hash, size), copy) ? copy : NULL);
}

void step_begin(step_log *log, step_kind kind, const reel_record *record) {
    log->current = (step){.kind = kind, .call = record->call, .first_fact = BYTES_COUNT(&log->facts, fact)};
    log->outcome = (content){.hash = kind, .frame = record->frame, .call = record->call};
    content_need(&log->outcome, record->frame);
}

void step_end(step_log *log) {
    step *done = &log->current;
    done->own_hash = hash_data(done->kind, done->group_hashes, sizeof done->group_hashes);
    done->whole_hash = HASH(done->whole_hash, log->outcome.hash);
    done->fact_count = BYTES_COUNT(&log->facts, fact) - done->first_fact;
    step *kept = log->is_keeping ? extend(log, &log->steps, sizeof *kept) : NULL;
    if (kept) {
        *kept = *done;
    }
}

bool step_note(step_log *log, fact_group group, uint64_t hash) {
    log->current.group_hashes[group] = HASH(log->current.group_hashes[group], hash);
    log->outcome.hash = HASH(log->outcome.hash, hash);
    return log->is_keeping;
}

fact *step_keep(step_log *log, fact_group group, uint64_t hash, const char *name_format, ...) {
    fact *kept = extend(log, &log->facts, sizeof *kept);
    kept = kept ? kept : &log->spare;
    va_list arguments;
    va_start(arguments, name_format);
    *kept = (fact){.group = group, .name = format_text(log, name_format, arguments), .hash = hash};
    va_end(arguments);
    return kept;
}

static uint64_t hash_numbers(numbers value) {
    return hash_data(HASH(0, value.base, value.rows, value.columns), value.values,
                     value.count * sizeof *value.values);
}

void step_keep_numbers(step_log *log, fact_group group, numbers value, const char *name) {
    static const char first_element[] = "[0]";
    uint64_t hash = hash_numbers(value);
    int length = (int)(strlen(name) - (value.is_array ? strlen(first_element) : 0));
    value.values = step_copy(log, hash, value.values, value.count * sizeof *value.values);
    step_keep(log, group, hash, "%.*s", length, name)->numbers = value;
}

void step_note_numbers(step_log *log, fact_group group, numbers value, const char *name) {
    if (step_note(log, group, hash_numbers(value))) {
        step_keep_numbers(log, group, value, name);
    }
}

void step_note_constant(step_log *log, fact_group group, uint32_t value, reel_group names, const char *name) {
    if (step_note(log, group, value)) {
        step_keep(log, group, value, "%s", name)->text = reel_enum_name(value, names);
    }
}

bool step_read(step_log *log, fact_group group, const content *read) {
    content_take(&log->outcome, read);
    return step_note(log, group, content_is_drawn(read) ? 0 : read->hash);
}

fact *step_keep_content(step_log *log, fact_group group, const content *held, const char *what,
                        const char *name) {
    fact *kept = step_keep(log, group, held->hash, "%s", name);
    kept->is_content = true;
    kept->is_drawn = content_is_drawn(held);
    kept->frame = held->frame;
    kept->call = held->call;
    kept->text =
        step_text(log, "%s #%06" PRIx64 " (%s in frame %" PRIu64 ", call %" PRIu64 ")", what,
                  held->hash & 0xFFFFFF, kept->is_drawn ? "drawn" : "given", held->frame, held->call);
    return kept;
}
