/* Counts the records of a trace, writes the counts as JSON, and reads them back. */
#include "container/summary.h"

#include "base/json_reader.h"
#include "base/json_writer.h"
#include "container/privacy.h"

#include <math.h>
#include <string.h>

/* These keep the summary small whatever a page does; the records themselves hold everything. */
enum {
    MAX_LISTED_CONTEXTS = 64,
    MAX_LISTED_INFO_SIZE = 64 << 10,
    MAX_LISTED_TOTAL_SIZE = 512 << 10,
    MAX_LISTED_DEPTH = 32, /* The summary nests a description further, and cJSON's depth is limited. */
    MAX_REASON_LENGTH = 400,
    MAX_SUMMARY_SIZE = 8 * MAX_LISTED_TOTAL_SIZE, /* Escaping makes a character up to six bytes long. */
};

const char *const summary_lack_names[SUMMARY_LACK_COUNT] = {
    "vertices", "indices", "textures", "exact_textures", "target", "shaders", "values", "snapshot",
};

static bool is_within_depth(const cJSON *tree, int depth) {
    for (const cJSON *child = tree->child; child; child = child->next) {
        if (depth == 0 || !is_within_depth(child, depth - 1)) {
            return false;
        }
    }
    return true;
}

static cJSON *parse_info(summary_builder *summary, const reel_value *info) {
    bool fits =
        info->size <= MAX_LISTED_INFO_SIZE && summary->listed_size + info->size <= MAX_LISTED_TOTAL_SIZE;
    cJSON *parsed = fits ? json_parse(info->data, info->size) : NULL;
    if (cJSON_IsObject(parsed) && is_within_depth(parsed, MAX_LISTED_DEPTH)) {
        summary->listed_size += info->size;
        return parsed;
    }
    cJSON_Delete(parsed);
    return cJSON_CreateObject();
}

static void set_number(cJSON *object, const char *key, int64_t value) {
    /* A description may repeat a key. */
    for (cJSON *member = object ? object->child : NULL, *next; member; member = next) {
        next = member->next;
        if (strcmp(member->string, key) == 0) {
            cJSON_Delete(cJSON_DetachItemViaPointer(object, member));
        }
    }
    cJSON_AddNumberToObject(object, key, (double)value);
}

static void set_size(cJSON *context, const reel_value *size) {
    set_number(context, "width", size[0].integer);
    set_number(context, "height", size[1].integer);
}

static cJSON *find_context(const summary_builder *summary, uint32_t id) {
    cJSON *context;
    cJSON_ArrayForEach(context, summary->contexts) {
        if (cJSON_GetNumberValue(json_member(context, "id")) == id) {
            break;
        }
    }
    return context;
}

uint32_t summary_context_version(const reel_record *creation) {
    cJSON *info = json_parse(creation->args[3].data, creation->args[3].size);
    uint32_t version = cJSON_GetNumberValue(json_member(info, "version")) == 2 ? 2 : 1;
    cJSON_Delete(info);
    return version;
}

static void add_context(summary_builder *summary, const reel_record *record) {
    uint32_t version = summary_context_version(record);
    summary->totals.webgl2_contexts += version == 2;
    if (summary->totals.contexts++ >= MAX_LISTED_CONTEXTS) {
        return;
    }
    if (!summary->contexts) {
        summary->contexts = cJSON_CreateArray();
    }
    cJSON *context = parse_info(summary, &record->args[3]);
    set_number(context, "id", record->args[0].integer);
    set_number(context, "version", version);
    set_number(context, "frames", 0);
    set_size(context, &record->args[1]);
    if (!cJSON_AddItemToArray(summary->contexts, context)) {
        cJSON_Delete(context);
    }
}

/* Adds to a list of reasons, unless it has that one. */
static void add_reason(bytes *reasons, const char *reason, size_t length) {
    length = length < MAX_REASON_LENGTH ? length : MAX_REASON_LENGTH;
    if (length > 0 && !memmem(bytes_text(reasons), reasons->size, reason, length)) {
        bytes_puts(reasons, reasons->size > 0 ? "; " : "");
        bytes_append(reasons, reason, length);
    }
}

static void add_unrecorded(summary_builder *summary, const reel_value *reason) {
    if (summary->unrecorded.size >= MAX_REASON_LENGTH || summary->is_cut) {
        return;
    }
    const char *text = reason->data;
    size_t length = reason->type == REEL_TYPE_STRING && reason->size ? strnlen(text, reason->size) : 0;
    if (length == 0) {
        text = "a context could not be recorded";
        length = strlen(text);
    }
    add_reason(&summary->unrecorded, text, length);
    summary->totals.unrecorded = bytes_text(&summary->unrecorded);
    summary->totals.lost = summary->totals.unrecorded;
}

static void add_event(summary_builder *summary, const reel_record *record, uint32_t context) {
    const reel_value *args = record->args;
    switch (record->function->opcode) {
    case REEL_OP_page:
        if (!summary->page) {
            summary->page = parse_info(summary, &args[0]);
        }
        break;
    case REEL_OP_createContext:
        add_context(summary, record);
        break;
    case REEL_OP_resize:
    case REEL_OP_contextRestored:
        set_size(find_context(summary, context), args);
        break;
    case REEL_OP_present: {
        cJSON *frames = cJSON_GetObjectItemCaseSensitive(find_context(summary, context), "frames");
        if (frames) {
            cJSON_SetNumberHelper(frames, frames->valuedouble + 1);
        }
        summary->totals.references += args[0].type == REEL_TYPE_IMAGE;
        break;
    }
    case REEL_OP_digest:
        summary->totals.digests++;
        break;
    case REEL_OP_input:
        summary->totals.inputs++;
        break;
    case REEL_OP_recorderTime:
        summary->totals.recorder_seconds += (double)args[0].integer / 1e6;
        break;
    case REEL_OP_endFrame:
        summary->totals.frames++;
        summary->totals.seconds = (double)args[0].integer / 1e6;
        break;
    case REEL_OP_standIn:
        summary->totals.missing_draws++;
        summary->stand_in_pictures += args[0].type == REEL_TYPE_IMAGE;
        for (int bit = 0; bit < SUMMARY_LACK_COUNT; bit++) {
            summary->draws_by_lack[bit] += args[1].integer >> bit & 1;
        }
        break;
    case REEL_OP_unrecorded:
        add_unrecorded(summary, &args[0]);
        break;
    case REEL_OP_incomplete:
        summary_set_lost(summary, args[0].data, args[0].type == REEL_TYPE_STRING ? args[0].size : 0);
        break;
    default:
        break;
    }
}

void summary_add(summary_builder *summary, const reel_record *record, uint32_t context) {
    const reel_function *function = record->function;
    if (function->flags & REEL_FLAG_EVENT) {
        add_event(summary, record, context);
        return;
    }
    summary->totals.calls++;
    summary->totals.draws += (function->flags & REEL_FLAG_DRAW) != 0;
    summary->calls_by_opcode[function->opcode]++;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        summary->totals.missing_values += record->args[i].type == REEL_TYPE_MISSING;
    }
}

void summary_set_lost(summary_builder *summary, const char *reason, size_t length) {
    if (!summary->is_cut) {
        summary->is_cut = true;
        if (summary->totals.unrecorded) {
            bytes_printf(&summary->lost, "%s; ", summary->totals.unrecorded);
        }
        bytes_append(&summary->lost, reason, length < MAX_REASON_LENGTH ? length : MAX_REASON_LENGTH);
        summary->totals.lost = bytes_text(&summary->lost);
    }
}

static void write_tree(json_writer *json, const char *key, const cJSON *tree, const char *when_absent) {
    if (tree) {
        json_tree(json, key, tree);
    } else {
        json_raw(json, key, when_absent, strlen(when_absent));
    }
}

static void write_functions(json_writer *json, const summary_builder *summary) {
    /* Overloads count together, under the first row of their name. */
    uint64_t counts[API_OPCODE_LIMIT] = {0};
    for (uint32_t opcode = 0; opcode < API_OPCODE_LIMIT; opcode++) {
        if (summary->calls_by_opcode[opcode]) {
            const reel_function *first = api_function_by_name(reel_function_by_opcode(opcode)->name);
            counts[first->opcode] += summary->calls_by_opcode[opcode];
        }
    }
    json_begin_object(json, "functions");
    for (uint32_t opcode = 0; opcode < API_OPCODE_LIMIT; opcode++) {
        if (counts[opcode]) {
            json_integer(json, reel_function_by_opcode(opcode)->name, (int64_t)counts[opcode]);
        }
    }
    json_end_object(json);
}

static void write_missing(json_writer *json, const summary_builder *summary) {
    const reel_summary *totals = &summary->totals;
    uint64_t replayed = totals->draws > totals->missing_draws ? totals->draws - totals->missing_draws : 0;
    json_integer(json, "missing_values", (int64_t)totals->missing_values);
    json_integer(json, "missing_draws", (int64_t)totals->missing_draws);
    json_integer(json, "replayed_draws", (int64_t)replayed);
    json_integer(json, "stand_ins", (int64_t)summary->stand_in_pictures);
    json_begin_object(json, "missing");
    for (int bit = 0; bit < SUMMARY_LACK_COUNT; bit++) {
        if (summary->draws_by_lack[bit]) {
            json_integer(json, summary_lack_names[bit], (int64_t)summary->draws_by_lack[bit]);
        }
    }
    json_end_object(json);
}

bool summary_to_json(const summary_builder *summary, uint32_t format_version, bytes *out) {
    const reel_summary *totals = &summary->totals;
    json_writer json = {0};
    json_begin_object(&json, NULL);
    json_integer(&json, "format_version", format_version);
    json_bool(&json, "complete", !totals->lost && !totals->missing_draws && !totals->missing_values);
    json_string(&json, "incomplete_reason", totals->lost);
    json_string(&json, "unrecorded", totals->unrecorded);
    json_integer(&json, "frames", (int64_t)totals->frames);
    json_integer(&json, "calls", (int64_t)totals->calls);
    json_integer(&json, "draws", (int64_t)totals->draws);
    json_number(&json, "seconds", totals->seconds);
    json_number(&json, "recorder_seconds", round(totals->recorder_seconds * 1e6) / 1e6);
    json_integer(&json, "references", (int64_t)totals->references);
    json_integer(&json, "digests", (int64_t)totals->digests);
    json_integer(&json, "inputs", (int64_t)totals->inputs);
    write_missing(&json, summary);
    json_integer(&json, "context_count", (int64_t)totals->contexts);
    json_integer(&json, "webgl2_context_count", (int64_t)totals->webgl2_contexts);
    write_tree(&json, "page", summary->page, "{}");
    write_tree(&json, "contexts", summary->contexts, "[]");
    write_functions(&json, summary);
    json_end_object(&json);
    bool written = json_finish(&json);
    bytes_free(out);
    *out = json.text;
    return written;
}

void summary_free(summary_builder *summary) {
    cJSON_Delete(summary->page);
    cJSON_Delete(summary->contexts);
    bytes_free(&summary->lost);
    bytes_free(&summary->unrecorded);
}

static uint64_t read_count(const cJSON *object, const char *key) {
    double count = cJSON_GetNumberValue(json_member(object, key));
    return count >= 0 && count < 0x1p62 ? (uint64_t)count : 0;
}

static double read_seconds(const cJSON *object, const char *key) {
    double seconds = cJSON_GetNumberValue(json_member(object, key));
    return isfinite(seconds) && seconds > 0 ? seconds : 0;
}

static void read_reasons(const cJSON *root, reel_summary *totals, bytes *texts) {
    const char *lost = cJSON_GetStringValue(json_member(root, "incomplete_reason"));
    const char *unrecorded = cJSON_GetStringValue(json_member(root, "unrecorded"));
    if (!lost) {
        return;
    }
    texts->size = 0;
    bytes_append(texts, lost, strlen(lost) + 1);
    bytes_puts(texts, unrecorded ? unrecorded : "");
    totals->lost = bytes_text(texts);
    totals->unrecorded = unrecorded && !texts->failed ? totals->lost + strlen(lost) + 1 : NULL;
}

bool summary_parse(const bytes *json, reel_summary *totals, bytes *texts) {
    cJSON *root = json->size <= MAX_SUMMARY_SIZE ? json_parse(json->data, json->size) : NULL;
    bool is_object = cJSON_IsObject(root);
    *totals = (reel_summary){
        .frames = read_count(root, "frames"),
        .calls = read_count(root, "calls"),
        .draws = read_count(root, "draws"),
        .references = read_count(root, "references"),
        .missing_values = read_count(root, "missing_values"),
        .missing_draws = read_count(root, "missing_draws"),
        .contexts = read_count(root, "context_count"),
        .webgl2_contexts = read_count(root, "webgl2_context_count"),
        .seconds = read_seconds(root, "seconds"),
        .digests = read_count(root, "digests"),
        .inputs = read_count(root, "inputs"),
        .recorder_seconds = read_seconds(root, "recorder_seconds"),
    };
    read_reasons(root, totals, texts);
    cJSON_Delete(root);
    return is_object;
}

bool summary_is_cut(const reel_summary *totals) {
    return totals->lost && (!totals->unrecorded || strcmp(totals->lost, totals->unrecorded) != 0);
}

bool summary_scrub(bytes *json) {
    bytes scrubbed = {0};
    if (json->size <= MAX_SUMMARY_SIZE && privacy_scrub_json(&scrubbed, json->data, json->size)) {
        bytes_free(json);
        *json = scrubbed;
    } else {
        bytes_free(&scrubbed);
    }
    return !json->failed;
}
