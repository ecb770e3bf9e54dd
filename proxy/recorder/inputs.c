/* Reads the `input` records of a trace into one JSON list. */
#include "recorder/inputs.h"

#include "base/json_reader.h"

#include <glreel/trace.h>

#include <inttypes.h>

enum {
    MAX_INPUT_MIB = 256,
    MAX_WINDOW_SIDE = 16384,
    MAX_PIXEL_RATIO = 16,
};

static double number_of(const cJSON *entry, const char *key) {
    return cJSON_GetNumberValue(json_member(entry, key));
}

static bool read_window(const cJSON *entry, player_window *window) {
    double width = number_of(entry, "width");
    double height = number_of(entry, "height");
    double ratio = number_of(entry, "pixelRatio");
    if (!(width >= 1 && width <= MAX_WINDOW_SIDE && height >= 1 && height <= MAX_WINDOW_SIDE &&
          ratio >= 1.0 / MAX_PIXEL_RATIO && ratio <= MAX_PIXEL_RATIO)) {
        return false;
    }
    *window = (player_window){(uint32_t)width, (uint32_t)height, number_of(entry, "touchPoints") > 0};
    return true;
}

static reel_status add_entry(played_input *input, const reel_record *record, reel_error *error) {
    cJSON *entry = json_parse(record->args[0].data, record->args[0].size);
    const char *problem = NULL;
    if (!cJSON_IsString(json_member(entry, "type")) || !cJSON_IsNumber(json_member(entry, "time"))) {
        problem = "an input has no type or no time";
    } else if (input->window.width == 0 && !read_window(entry, &input->window)) {
        problem = "the first input does not give a window's size";
    } else if (input->entries.text.size > (size_t)MAX_INPUT_MIB << 20) {
        problem = "there is more than 256 MiB of input";
    } else {
        json_tree(&input->entries, NULL, entry);
    }
    cJSON_Delete(entry);
    return problem ? reel_error_set(error, REEL_ERROR_FORMAT, "frame %" PRIu64 ": %s", record->frame, problem)
                   : REEL_OK;
}

static reel_status read_entries(played_input *input, reel_reader *reader, const char *path,
                                reel_error *error) {
    const reel_record *record;
    reel_error ending;
    while (reel_reader_next(reader, &record, &ending) == REEL_OK) {
        input->frames += record->function->opcode == REEL_OP_endFrame;
        reel_status status =
            record->function->opcode == REEL_OP_input ? add_entry(input, record, error) : REEL_OK;
        if (status != REEL_OK) {
            reel_error_prefix(error, "%s", path);
            return status;
        }
    }
    if (ending.status == REEL_ERROR_INCOMPLETE) {
        input->lost = ending;
        return REEL_OK;
    }
    return ending.status == REEL_END ? REEL_OK : error_copy(error, &ending);
}

reel_status played_input_read(played_input *input, const char *path, reel_error *error) {
    reel_reader *reader;
    reel_status status = reel_reader_open(&(reel_reader_desc){path, .skip_payloads = true}, &reader, error);
    if (status != REEL_OK) {
        return status;
    }
    reel_reader_show_input(reader, true);
    json_begin_array(&input->entries, NULL);
    status = read_entries(input, reader, path, error);
    json_end_array(&input->entries);
    reel_reader_destroy(reader);
    if (status == REEL_OK && input->window.width == 0) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT,
                              "%s holds no input; make one by playing under 'glreel record --deterministic'",
                              path);
    }
    return status == REEL_OK && input->entries.text.failed ? error_out_of_memory(error) : status;
}

void played_input_free(played_input *input) {
    bytes_free(&input->entries.text);
}
