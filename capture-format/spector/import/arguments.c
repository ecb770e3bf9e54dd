/* Finds a command's row of the API description, and reads its arguments by that row. */
#include "spector/import/importer.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* Converts as Web IDL does. JSON has null for what was not finite, which an integer takes as 0. */
static reel_value read_scalar(reel_kind kind, const node *given) {
    double number = node_number(given);
    number = isfinite(number) ? number : 0;
    uint32_t word = (uint32_t)(int64_t)fmod(number, 0x1p32);
    switch (kind) {
    case REEL_KIND_FLOAT:
        return value_number((float)number);
    case REEL_KIND_BOOL:
        return value_bool(number != 0);
    case REEL_KIND_INT:
        return value_integer((int32_t)word);
    case REEL_KIND_INT64:
        return value_integer((int64_t)fmod(number, 0x1p62));
    default:
        return value_integer(word);
    }
}

/* A typed array has numbers for keys, and the companion gives an image its size. */
static bool is_image(node *given) {
    const node *first = node_first(given);
    bool has_items = first && first->key_length > 0 && isdigit((unsigned char)first->key[0]);
    return node_is(given, NODE_OBJECT) && !has_items &&
           (!node_get(given, "base64") || node_get(given, "width"));
}

static bool suits(reel_kind kind, node *given) {
    bool is_number = !isnan(node_number(given));
    if (kind < REEL_KIND_OBJECT) {
        return is_number;
    }
    return kind == REEL_KIND_IMAGE ? is_image(given) : !is_number && !is_image(given);
}

/* Of the overloads that there are enough arguments for: one that they suit, and then the longest. */
static const reel_function *choose_overload(const importer *self, const reel_function *first,
                                            const import_command *command, uint32_t count) {
    const reel_function *chosen = first;
    uint32_t best = 0;
    for (const reel_function *row = first; row < api_functions + api_function_count; row++) {
        if (row->parameter_count > count || (row->flags & REEL_FLAG_WEBGL2 && !self->is_webgl2) ||
            row->flags != (first->flags | (row->flags & REEL_FLAG_WEBGL2)) ||
            strcmp(row->name, first->name) != 0) {
            continue;
        }
        bool is_suited = true;
        for (uint32_t i = 0; i < row->parameter_count; i++) {
            is_suited &= suits(row->parameters[i].kind, command->arguments[i]);
        }
        uint32_t score = is_suited * REEL_MAX_ARGUMENTS + row->parameter_count;
        chosen = score > best ? row : chosen;
        best = MAX(score, best);
    }
    return chosen;
}

/* REEL_TYPE_NULL for a kind that is no list of numbers. */
static reel_type item_type(reel_kind kind) {
    if (kind == REEL_KIND_FLOATS || kind == REEL_KIND_INTS) {
        return kind == REEL_KIND_FLOATS ? REEL_TYPE_FLOAT32 : REEL_TYPE_INT32;
    }
    return kind == REEL_KIND_UINTS || kind == REEL_KIND_ENUMS ? REEL_TYPE_UINT32 : REEL_TYPE_NULL;
}

static bool read_list(bytes *out, node *given, reel_type type, uint32_t skipped) {
    double items[SPECTOR_MAX_ITEMS];
    bool is_empty = node_is(given, NODE_ARRAY) && given->length == 0;
    int count = is_empty ? 0 : import_read_numbers(given, items, SPECTOR_MAX_ITEMS);
    out->size = 0;
    for (int64_t i = skipped; i < count; i++) {
        uint32_t word;
        if (!import_word_of(items[i], type == REEL_TYPE_FLOAT32, &word)) {
            return false;
        }
        bytes_append(out, &word, sizeof word);
    }
    return count >= 0;
}

/* The companion's lists are cut to the part that is used, so the offsets into them become 0. */
static void read_lists(importer *self, import_command *command) {
    const reel_function *function = command->call.function;
    uint32_t skipped = node_count(command->arguments[function->parameter_count], INT32_MAX, 0);
    size_t count = 0;
    for (uint32_t i = 0; i < function->parameter_count && count < IMPORT_MAX_LISTS; i++) {
        reel_type type = item_type(function->parameters[i].kind);
        if (type == REEL_TYPE_NULL) {
            continue;
        }
        bytes *list = &self->lists[count++];
        bool is_given = count <= self->given_lists && list->size % sizeof(uint32_t) == 0;
        bool is_read = is_given || read_list(list, command->arguments[i], type, skipped);
        command->call.args[i] =
            is_read ? value_bytes(type, list->data, list->size) : (reel_value){.type = REEL_TYPE_MISSING};
        command->lacks_list |= !is_read;
        if (is_given && function->flags & REEL_FLAG_DRAW) {
            command->call.args[i + 1] = value_integer(0);
        }
        import_check_memory(self, !list->failed);
    }
    self->given_lists = count ? 0 : self->given_lists;
}

void import_keep_lists(importer *self, node *lists) {
    self->given_lists = 0;
    for (node *item = node_first(lists);
         item && self->given_lists < IMPORT_MAX_LISTS && import_read_data(self, item); item = item->next) {
        bytes *list = &self->lists[self->given_lists++];
        list->size = 0;
        import_check_memory(self, bytes_append(list, self->scratch.data, self->scratch.size));
    }
}

bool import_read_command(importer *self, node *json, import_command *command) {
    *command = (import_command){.json = json};
    uint32_t count = 0;
    for (node *item = node_first(node_get(json, "commandArguments")); item && count < REEL_MAX_ARGUMENTS;
         item = item->next) {
        command->arguments[count++] = item;
    }
    const reel_function *function = api_function_by_name(node_text_or_empty(node_get(json, "name")));
    if (!function || function->flags & REEL_FLAG_EVENT ||
        (function->flags & REEL_FLAG_WEBGL2 && !self->is_webgl2)) {
        return false;
    }
    if (function->flags & REEL_FLAG_UPLOAD) {
        function = choose_overload(self, function, command, count);
    }
    command->call.function = function;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        if (function->parameters[i].kind < REEL_KIND_OBJECT) {
            command->call.args[i] = read_scalar(function->parameters[i].kind, command->arguments[i]);
        }
    }
    for (uint32_t i = function->parameter_count; self->is_webgl2 && i < count; i++) {
        command->has_range |= node_number(command->arguments[i]) > 0;
    }
    if (!(function->flags & REEL_FLAG_UNIFORM)) {
        read_lists(self, command);
    }
    return count >= function->parameter_count;
}

int64_t import_named_argument(const import_command *command, const char *name, int64_t otherwise) {
    const reel_function *function = command->call.function;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        if (strcmp(function->parameters[i].name, name) == 0) {
            return import_integer(command, i);
        }
    }
    return otherwise;
}
