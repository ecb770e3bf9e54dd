/* Reads two traces in step, and pairs their objects as they are made. */
#include "api/api.h"
#include "base/error.h"
#include "base/json_reader.h"
#include "base/map.h"
#include "container/summary.h"

#include <glreel/diff.h>

#include <math.h>
#include <string.h>

typedef struct comparison {
    bool with_results;
    map ranks[2];           /* By id: how many objects had been seen when this one first was. */
    map webgl2_contexts[2]; /* Only the keys, which are ids, matter. */
    uintptr_t objects;
    bool failed;
} comparison;

static void pair_objects(comparison *compare, uint32_t a, uint32_t b) {
    void *rank = (void *)++compare->objects;
    compare->failed |= !map_put(&compare->ranks[0], a, rank) || !map_put(&compare->ranks[1], b, rank);
}

static bool is_same_object(comparison *compare, uint32_t a, uint32_t b) {
    if (!a || !b) {
        return a == b;
    }
    void *rank = map_get(&compare->ranks[0], a);
    if (rank != map_get(&compare->ranks[1], b)) {
        return false;
    }
    if (!rank) {
        pair_objects(compare, a, b);
    }
    return true;
}

static bool are_same_objects(comparison *compare, const reel_value *a, const reel_value *b) {
    const uint32_t *a_ids = a->data;
    const uint32_t *b_ids = b->data;
    for (size_t i = 0; i < a->size / sizeof *a_ids; i++) {
        if (!is_same_object(compare, a_ids[i], b_ids[i])) {
            return false;
        }
    }
    return true;
}

static bool is_same_value(comparison *compare, const reel_value *a, const reel_value *b) {
    if (a->type != b->type) {
        return false;
    }
    switch (a->type) {
    case REEL_TYPE_NULL:
        return true;
    case REEL_TYPE_MISSING:
        return a->size == b->size;
    case REEL_TYPE_BOOL:
    case REEL_TYPE_INTEGER:
        return a->integer == b->integer;
    case REEL_TYPE_NUMBER:
        return a->number == b->number || (isnan(a->number) && isnan(b->number));
    case REEL_TYPE_OBJECT:
        return is_same_object(compare, (uint32_t)a->integer, (uint32_t)b->integer);
    case REEL_TYPE_OBJECTS:
        return a->size == b->size && are_same_objects(compare, a, b);
    default:
        return a->size == b->size && (a->size == 0 || memcmp(a->data, b->data, a->size) == 0);
    }
}

/* The rest of a context's description is the browser's answer. */
static bool has_same_attributes(const reel_value *a, const reel_value *b) {
    cJSON *a_info = json_parse(a->data, a->size);
    cJSON *b_info = json_parse(b->data, b->size);
    const cJSON *a_attributes = json_member(a_info, "attributes");
    const cJSON *b_attributes = json_member(b_info, "attributes");
    bool is_same = (!a_attributes && !b_attributes) || json_equal(a_attributes, b_attributes);
    cJSON_Delete(a_info);
    cJSON_Delete(b_info);
    return is_same;
}

static bool is_same_argument(comparison *compare, const reel_record *const records[2], size_t index) {
    const reel_function *function = records[0]->function;
    const reel_value *a = &records[0]->args[index];
    const reel_value *b = &records[1]->args[index];
    reel_kind kind = function->parameters[index].kind;
    bool is_filled_in = kind == REEL_KIND_VIEW && function->flags & REEL_FLAG_QUERY;
    bool is_answer = function->opcode == REEL_OP_present || is_filled_in;
    if (function->opcode == REEL_OP_endFrame || (is_answer && !compare->with_results)) {
        return true;
    }
    if (kind == REEL_KIND_JSON && !compare->with_results) {
        return summary_context_version(records[0]) == summary_context_version(records[1]) &&
               has_same_attributes(a, b);
    }
    return is_same_value(compare, a, b);
}

static void note_values(reel_diff_result *result, reel_diff_kind kind, const reel_parameter *parameter,
                        const reel_value *a, const reel_value *b) {
    result->kind = kind;
    result->parameter = parameter;
    result->values[0] = a;
    result->values[1] = b;
    result->has_offset = a->type == b->type && a->type >= REEL_TYPE_STRING && a->type != REEL_TYPE_OBJECTS &&
                         a->type != REEL_TYPE_JSON;
    while (result->has_offset && result->offset < a->size && result->offset < b->size &&
           ((const char *)a->data)[result->offset] == ((const char *)b->data)[result->offset]) {
        result->offset++;
    }
}

static void compare_records(comparison *compare, reel_diff_result *result) {
    const reel_record *a = result->records[0];
    const reel_record *b = result->records[1];
    const reel_function *function = a->function;
    if (function != b->function) {
        result->kind = REEL_DIFF_FUNCTION;
        return;
    }
    if (function->opcode != REEL_OP_endFrame && !is_same_object(compare, a->context, b->context)) {
        result->kind = REEL_DIFF_CONTEXT;
        return;
    }
    for (size_t i = 0; i < function->parameter_count; i++) {
        if (!is_same_argument(compare, result->records, i)) {
            note_values(result, REEL_DIFF_ARGUMENT, &function->parameters[i], &a->args[i], &b->args[i]);
            return;
        }
    }
    if (api_kind_is_object(function->result.kind) && a->result.integer && b->result.integer) {
        pair_objects(compare, (uint32_t)a->result.integer, (uint32_t)b->result.integer);
    } else if (compare->with_results && function->result.kind != REEL_KIND_VOID &&
               !is_same_value(compare, &a->result, &b->result)) {
        note_values(result, REEL_DIFF_RESULT, &function->result, &a->result, &b->result);
    }
}

static bool is_ignored(const comparison *compare, reel_opcode opcode) {
    return opcode == REEL_OP_page || opcode == REEL_OP_useContext || opcode == REEL_OP_incomplete ||
           (uint32_t)opcode >= API_OPTIONAL_OPCODE || (opcode == REEL_OP_errors && !compare->with_results);
}

/* Gives NULL at the end. */
static reel_status next_record(const comparison *compare, reel_reader *reader, const reel_record **record,
                               reel_diff_result *result, reel_error *error) {
    reel_error problem;
    reel_status status;
    do {
        status = reel_reader_next(reader, record, &problem);
    } while (status == REEL_OK && is_ignored(compare, (*record)->function->opcode));
    if (status == REEL_OK) {
        return REEL_OK;
    }
    *record = NULL;
    if (status == REEL_ERROR_INCOMPLETE) {
        result->is_cut = true;
        result->damage = problem;
    } else if (status != REEL_END) {
        return reel_error_set(error, status, "%s", problem.message);
    }
    return REEL_OK;
}

/* What was not recorded may differ, so this counts as damage. */
static void note_unrecorded(const reel_input *input, reel_error *damage) {
    reel_summary summary;
    if (damage->status == REEL_OK && reel_reader_summary(input->reader, false, &summary, NULL) == REEL_OK &&
        summary.unrecorded) {
        reel_error_set(damage, REEL_ERROR_INCOMPLETE, "%s: the trace is incomplete: %s", input->path,
                       summary.unrecorded);
    }
}

/* The two versions have different names for some constants. */
static void follow_versions(comparison *compare, reel_diff_result *result) {
    for (size_t side = 0; side < 2; side++) {
        const reel_record *record = result->records[side];
        map *contexts = &compare->webgl2_contexts[side];
        if (record && record->function->opcode == REEL_OP_createContext &&
            summary_context_version(record) == 2) {
            compare->failed |= !map_put(contexts, (uint64_t)record->args[0].integer, compare);
        }
        result->is_webgl2[side] = record && map_get(contexts, record->context);
    }
}

static bool is_past(const reel_set *frames, uint64_t frame) {
    uint64_t next;
    return frames && frames->count && !reel_set_next(frames, frame, &next);
}

reel_status reel_diff(const reel_diff_desc *desc, reel_diff_result *result, reel_error *error) {
    const reel_input *a = desc->inputs[0];
    const reel_input *b = desc->inputs[1];
    *result = (reel_diff_result){.paths = {a->path, b->path}};
    comparison compare = {.with_results = desc->with_results};
    const reel_record **records = result->records;
    reel_status status = REEL_OK;
    while (status == REEL_OK && result->kind == REEL_DIFF_NONE && !is_past(desc->frames, result->frames)) {
        status = next_record(&compare, a->reader, &records[0], result, error);
        status = status == REEL_OK ? next_record(&compare, b->reader, &records[1], result, error) : status;
        follow_versions(&compare, result);
        if (status != REEL_OK || !records[0] || !records[1]) {
            result->kind = (records[0] || records[1]) && !result->is_cut ? REEL_DIFF_LENGTH : REEL_DIFF_NONE;
            break;
        }
        compare_records(&compare, result);
        if (compare.failed) {
            status = error_out_of_memory(error);
        } else if (result->kind == REEL_DIFF_NONE) {
            result->calls += !(records[0]->function->flags & REEL_FLAG_EVENT);
            result->frames += records[0]->function->opcode == REEL_OP_endFrame;
        }
    }
    note_unrecorded(a, &result->damage);
    note_unrecorded(b, &result->damage);
    for (size_t side = 0; side < 2; side++) {
        map_free(&compare.ranks[side]);
        map_free(&compare.webgl2_contexts[side]);
    }
    return status;
}
