#include "base/file.h"
#include "bench/support/call_mix.h"
#include "blocks.h"
#include "codec/stream.h"
#include "container/packing.h"
#include "support/records.h"
#include "support/scratch.h"

#include <glreel/trace.h>

#include <criterion/criterion.h>
#include <unistd.h>

static reel_writer *open_writer(const char *path) {
    reel_writer *writer;
    cr_assert_eq(reel_writer_open(&(reel_writer_desc){.path = path, .overwrite = true}, &writer, NULL),
                 REEL_OK);
    return writer;
}

static void finish(reel_writer *writer) {
    cr_assert_eq(reel_writer_finish(writer, NULL, NULL), REEL_OK);
    reel_writer_destroy(writer);
}

/* Reads a trace to its end, encoding each record anew into `encoded`. */
static reel_status read_all(const char *path, bytes *encoded, reel_error *error) {
    reel_reader *reader;
    reel_status status = reel_reader_open(&(reel_reader_desc){.path = path}, &reader, error);
    if (status == REEL_OK) {
        reel_reader_show_input(reader, true);
    }
    const reel_record *record;
    while (status == REEL_OK && (status = reel_reader_next(reader, &record, error)) == REEL_OK) {
        codec_encode(record, encoded, NULL, NULL);
    }
    reel_reader_destroy(reader);
    return status;
}

static reel_value random_value(const reel_parameter *parameter, uint64_t *seed, const uint32_t *noise) {
    static const reel_type types[] = {
        [REEL_KIND_ANY] = REEL_TYPE_BOOLS,    [REEL_KIND_STRING] = REEL_TYPE_STRING,
        [REEL_KIND_JSON] = REEL_TYPE_JSON,    [REEL_KIND_FLOATS] = REEL_TYPE_FLOAT32,
        [REEL_KIND_INTS] = REEL_TYPE_INT32,   [REEL_KIND_ENUMS] = REEL_TYPE_UINT32,
        [REEL_KIND_VIEW] = REEL_TYPE_UINT16,  [REEL_KIND_DATA] = REEL_TYPE_ARRAY_BUFFER,
        [REEL_KIND_IMAGE] = REEL_TYPE_IMAGE,  [REEL_KIND_UINTS] = REEL_TYPE_UINT32,
        [REEL_KIND_STRINGS] = REEL_TYPE_JSON,
    };
    uint32_t random = test_random(seed);
    if (parameter->kind >= REEL_KIND_ANY) {
        reel_type type = types[parameter->kind];
        size_t count = 8 + random % (random % 16 == 0 ? 40000 : 20);
        return value_bytes(type, noise + random % 100, count * api_element_size(type));
    }
    if (parameter->kind == REEL_KIND_FLOAT) {
        return NUMBER((float)random / 7);
    }
    return INT(parameter->kind == REEL_KIND_BOOL ? (int32_t)(random & 1) : (int32_t)random);
}

Test(container, every_function_survives_a_round_trip) {
    static uint32_t noise[41000];
    uint64_t seed = 3;
    for (size_t i = 0; i < COUNT_OF(noise); i++) {
        noise[i] = test_random(&seed);
    }
    const char *path = scratch_path("all.reel");
    reel_writer *writer = open_writer(path);
    bytes written = {0};
    for (size_t i = 0; i < 10 * api_function_count; i++) {
        reel_record record = {.function = &api_functions[i % api_function_count]};
        for (uint32_t arg = 0; arg < record.function->parameter_count; arg++) {
            record.args[arg] = random_value(&record.function->parameters[arg], &seed, noise);
        }
        record.result = random_value(&record.function->result, &seed, noise);
        if (record.function->opcode != REEL_OP_incomplete) {
            cr_assert(codec_encode(&record, &written, NULL, NULL) == REEL_OK &&
                      reel_writer_add(writer, &record, NULL) == REEL_OK);
        }
    }
    finish(writer);
    bytes read = {0};
    cr_assert_eq(read_all(path, &read, NULL), REEL_END);
    cr_assert(read.size == written.size && memcmp(read.data, written.data, read.size) == 0);
    bytes_free(&read);
    bytes_free(&written);
}

Test(container, a_reader_counts_input_but_does_not_give_it_unasked) {
    const char *path = scratch_path("input.reel");
    reel_writer *writer = open_writer(path);
    cr_assert_eq(reel_writer_add(writer, RECORD(input, value_bytes(REEL_TYPE_JSON, "{}", 2)), NULL), REEL_OK);
    cr_assert_eq(reel_writer_add(writer, RECORD(flush), NULL), REEL_OK);
    finish(writer);

    reel_reader *reader;
    const reel_record *record;
    reel_summary summary;
    cr_assert_eq(reel_reader_open(&(reel_reader_desc){.path = path}, &reader, NULL), REEL_OK);
    cr_assert_eq(reel_reader_next(reader, &record, NULL), REEL_OK);
    cr_assert_eq(record->function->opcode, REEL_OP_flush);
    cr_assert_eq(reel_reader_summary(reader, false, &summary, NULL), REEL_OK);
    cr_assert_eq(summary.inputs, 1);
    reel_reader_destroy(reader);
}

Test(container, a_repeated_payload_is_stored_once) {
    static uint32_t noise[1 << 16];
    uint64_t seed = 4;
    for (size_t i = 0; i < COUNT_OF(noise); i++) {
        noise[i] = test_random(&seed);
    }
    reel_writer *writer = open_writer(scratch_path("repeat.reel"));
    for (int i = 0; i < 50; i++) {
        reel_value data = value_bytes(REEL_TYPE_UINT32, noise, sizeof noise);
        cr_assert_eq(reel_writer_add(writer, RECORD(bufferSubData, INT(GL_ARRAY_BUFFER), INT(0), data), NULL),
                     REEL_OK);
    }
    cr_assert_eq(reel_writer_finish(writer, NULL, NULL), REEL_OK);
    cr_assert_lt(reel_writer_summary(writer).file_size, sizeof noise + 8000);
    reel_writer_destroy(writer);
}

Test(container, a_tick_stores_what_has_waited_half_a_second_though_more_has_come) {
    const char *path = scratch_path("ticking.reel");
    reel_writer *writer = open_writer(path);
    cr_assert_eq(reel_writer_add(writer, RECORD(flush), NULL), REEL_OK);
    cr_assert_eq(usleep(501 * 1000), 0);
    cr_assert_eq(reel_writer_add(writer, RECORD(flush), NULL), REEL_OK);
    cr_assert_eq(reel_writer_tick(writer, NULL), REEL_OK);

    bytes stored = {0};
    cr_assert_eq(read_all(path, &stored, NULL), REEL_ERROR_INCOMPLETE);
    cr_assert_gt(stored.size, 0);
    bytes_free(&stored);
    reel_writer_destroy(writer);
}

Test(packing, restores_frames_of_any_length_and_motion) {
    static uint32_t words[60000];
    for (uint64_t trial = 0; trial < 40; trial++) {
        uint64_t seed = trial;
        uint32_t ends[12];
        uint32_t count = 0;
        uint32_t usual_length = 1 + test_random(&seed) % 4900;
        for (uint32_t frame = 0; frame < COUNT_OF(ends); frame++) {
            uint32_t length = usual_length + (test_random(&seed) % 4 == 0 ? test_random(&seed) % 9 : 0);
            for (uint32_t i = 0; i < length; i++) {
                uint32_t motion[] = {0, frame * 1000, frame * frame * 977, test_random(&seed)};
                words[count++] = i * 2654435761U + (i % 5 == 0 ? motion[trial % 4] : 0);
            }
            ends[frame] = count;
        }
        packer state = {0};
        bytes restored = {0};
        cr_assert(packer_pack(&state, words, count, ends, COUNT_OF(ends) - trial % 2));
        cr_assert_eq(packing_unpack(state.packed.data, state.packed.size, &restored, NULL), REEL_OK);
        cr_assert(restored.size == count * sizeof *words && memcmp(restored.data, words, restored.size) == 0,
                  "trial %d", (int)trial);
        packer_free(&state);
        bytes_free(&restored);
    }
}

Test(container, the_call_mix_is_small_and_seeks) {
    const char *path = scratch_path("mix.reel");
    cr_assert_eq(call_mix_write(CALL_MIX_WEBGL1, path, 30, NULL), REEL_OK);
    reel_reader *reader;
    reel_summary summary;
    cr_assert_eq(reel_reader_open(&(reel_reader_desc){.path = path}, &reader, NULL), REEL_OK);
    cr_assert_eq(reel_reader_summary(reader, true, &summary, NULL), REEL_OK);
    cr_assert(summary.frames == 30 && summary.draws == 30 * CALL_MIX_DRAWS && !summary.lost);
    cr_assert_lt((double)summary.file_size / (double)summary.calls, 2.5);

    const reel_record *record;
    cr_assert_eq(reel_reader_seek_frame(reader, 29, NULL), REEL_OK);
    cr_assert_eq(reel_reader_next(reader, &record, NULL), REEL_OK);
    cr_assert(record->frame > 0 && record->frame < 29 && record->context == 1);
    while (record->frame < 29 || record->function->opcode != REEL_OP_uniformMatrix4fv) {
        if (reel_reader_next(reader, &record, NULL) != REEL_OK) {
            cr_assert_fail("the trace ended early");
        }
    }
    float expected[16];
    call_mix_matrix(29, 0, expected);
    cr_assert_arr_eq(record->args[2].data, expected, sizeof expected);
    reel_reader_destroy(reader);
}

static void read_small_trace(bytes *file) {
    const char *path = scratch_path("small.reel");
    reel_writer *writer = open_writer(path);
    reel_sink sink = reel_writer_sink(writer);
    cr_assert_eq(call_mix_set_up(CALL_MIX_WEBGL1, &sink, NULL), REEL_OK);
    finish(writer);
    cr_assert_eq(file_read(path, SIZE_MAX, file, NULL), REEL_OK);
}

static reel_status read_bytes(const bytes *file, size_t size, reel_error *error) {
    const char *path = scratch_path("changed.reel");
    bytes encoded = {0};
    reel_status status = reel_write_file(path, file->data, size, error);
    status = status == REEL_OK ? read_all(path, &encoded, error) : status;
    bytes_free(&encoded);
    return status;
}

Test(container, no_cut_or_changed_byte_goes_unnoticed) {
    bytes file = {0};
    read_small_trace(&file);
    for (size_t at = 0; at < file.size; at += at < 100 || at > file.size - 100 ? 1 : 11) {
        reel_status expected = at < sizeof(file_header) ? REEL_ERROR_FORMAT : REEL_ERROR_INCOMPLETE;
        reel_status when_cut = read_bytes(&file, at, NULL);
        file.data[at] ^= 0x10;
        reel_status when_changed = read_bytes(&file, file.size, NULL);
        file.data[at] ^= 0x10;
        if (when_cut != expected || when_changed != expected) {
            cr_assert_fail("byte %zu: status %d when cut, %d when changed", at, when_cut, when_changed);
        }
    }
    cr_assert_eq(read_bytes(&file, file.size, NULL), REEL_END);
    bytes_free(&file);
}

/* What a later version might write: one block of the given kind, with one record of the given opcode. */
static reel_status read_future_trace(uint32_t kind, uint32_t opcode, reel_error *error) {
    static const char signatures[] = "1 page(json info)\n1000 dispatchCompute(enum mode)\n";
    const uint32_t packed[] = {1, 0, 2, 0, 0, opcode | 1 << 16, 0};
    bytes file = {0};
    file_header header = file_header_current();
    bytes_append(&file, &header, sizeof header);
    append_block(&file, BLOCK_SIGNATURES, signatures, strlen(signatures));
    append_block(&file, kind, packed, sizeof packed);
    append_block(&file, BLOCK_END, "", 0);
    reel_status status = read_bytes(&file, file.size, error);
    bytes_free(&file);
    return status;
}

Test(container, skips_what_is_optional_and_names_what_is_not) {
    reel_error error;
    cr_assert_eq(read_future_trace(BLOCK_RECORDS, 0x9000, &error), REEL_END);
    cr_assert_eq(read_future_trace(BLOCK_RECORDS, REEL_OP_discard, &error), REEL_END, "a record may grow");
    cr_assert_eq(read_future_trace(0x9000, 1000, &error), REEL_END);
    cr_assert_eq(read_future_trace(77, 0x9000, &error), REEL_ERROR_UNSUPPORTED);
    cr_assert_eq(read_future_trace(BLOCK_RECORDS, 1000, &error), REEL_ERROR_UNSUPPORTED);
    cr_assert_not_null(strstr(error.message, "dispatchCompute"), "%s", error.message);
}

Test(container, a_body_is_one_frame_of_the_current_zstd_format) {
    static const struct {
        const char *stored;
        size_t size;
        reel_status status;
    } cases[] = {
        {"\x28\xB5\x2F\xFD\x00\x00\x09\x00\x00x", 10, REEL_OK},
        {"\x27\xB5\x2F\xFD\x00\x00\x40\x00\x01x\xC0\x00\x00", 13, REEL_ERROR_INCOMPLETE}, /* Of zstd 0.7. */
        {"\x28\xB5\x2F\xFD\x00\x00\x01\x00\x00"
         "\x27\xB5\x2F\xFD\x00\x00\x40\x00\x01x\xC0\x00\x00",
         22, REEL_ERROR_INCOMPLETE},
    };
    const char *path = scratch_path("frames.reel");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        file_header start = file_header_current();
        block_header header = {.kind = BLOCK_PAYLOAD, .raw_size = 1};
        block_seal(&header, cases[i].stored, cases[i].size);
        bytes file = {0};
        bytes_append(&file, &start, sizeof start);
        bytes_append(&file, &header, sizeof header);
        bytes_append(&file, cases[i].stored, cases[i].size);
        cr_assert_eq(reel_write_file(path, file.data, file.size, NULL), REEL_OK);
        block_source source;
        cr_assert_eq(block_source_open(&source, path, NULL), REEL_OK);
        cr_expect_eq(block_read_body(&source, sizeof start, &header, &file, NULL), cases[i].status,
                     "case %zu", i);
        block_source_close(&source);
        bytes_free(&file);
    }
}

static reel_status encode_into(void *out, const reel_record *record, reel_error *error) {
    return codec_encode(record, out, NULL, error);
}

Test(stream, takes_pieces_of_any_size_and_refuses_a_huge_record_by_its_header) {
    bytes sent = {0};
    bytes received = {0};
    cr_assert_eq(call_mix_set_up(CALL_MIX_WEBGL1, &(reel_sink){.user = &sent, .record = encode_into}, NULL),
                 REEL_OK);
    reel_sink sink = {.user = &received, .record = encode_into};
    record_stream stream = {0};
    for (size_t at = 0, step = 1; at < sent.size; at += step++) {
        size_t size = step < sent.size - at ? step : sent.size - at;
        cr_assert_eq(record_stream_feed(&stream, sent.data + at, size, &sink, NULL), REEL_OK);
    }
    cr_assert(received.size == sent.size && memcmp(received.data, sent.data, sent.size) == 0);
    const uint32_t huge[] = {REEL_OP_bufferData | (uint32_t)CODEC_LONG_RECORD << 16, UINT32_MAX};
    cr_assert_eq(record_stream_feed(&stream, huge, sizeof huge, &sink, NULL), REEL_ERROR_LIMIT);
    record_stream_free(&stream);
    bytes_free(&sent);
    bytes_free(&received);
}
