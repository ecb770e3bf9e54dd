/*
 * The input is a folder of the text files that users give to the tools. Form feeds part the files, and the
 * first line of each is one of the names below.
 */
#include "target.h"

#include "api/api.h"
#include "base/file.h"
#include "base/json_reader.h"
#include "recorder/inputs.h"

#include <glreel/conformance.h>
#include <glreel/profile.h>
#include <glreel/set.h>
#include <glreel/shaders.h>
#include <glreel/trace.h>

#include <unistd.h>

static const char *const names[] = {
    "shaders/a.vert",
    "shaders/a.frag",
    "shaders/b.vs",
    "shaders/b.fs",
    "shaders/c.shader",
    "shaders/d.glsl",
    "shaders/Image.glsl",
    "shaders/Common.glsl",
    "lib/e.glsl",
    "prelude.glsl",
    "Unity.shader",
    "profile.json",
    "00_test_list.txt",
    "lib/00_pages.txt",
    "known.txt",
    "frames",
    "input",
};

static char folder[] = "/tmp/glreel-fuzz-XXXXXX";
static FILE *nowhere;

typedef struct full_path {
    char text[64];
} full_path;

static full_path in_folder(const char *name) {
    full_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

static void remove_folder(void) {
    rmdir(in_folder("shaders").text);
    rmdir(in_folder("lib").text);
    rmdir(folder);
}

static void make_folder(void) {
    must_hold(mkdtemp(folder) && folder_create(in_folder("shaders").text, NULL) == REEL_OK &&
                  folder_create(in_folder("lib").text, NULL) == REEL_OK,
              "the folder is made");
    atexit(remove_folder);
}

/* An #include must find only the input's own files, or a failure could not be seen again. */
static bool leaves_folder(const uint8_t *data, size_t size) {
    static const char *const ways_out[] = {"\"/", "</", "\"\\", "<\\", "\"../.", "/../", "..\\"};
    for (size_t i = 0; i < COUNT_OF(ways_out); i++) {
        if (memmem(data, size, ways_out[i], strlen(ways_out[i]))) {
            return true;
        }
    }
    return false;
}

static void write_file(const char *section, size_t size) {
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        size_t length = strlen(names[i]);
        if (size > length && memcmp(section, names[i], length) == 0 && section[length] == '\n') {
            FILE *file = fopen(in_folder(names[i]).text, "w");
            fwrite(section + length + 1, 1, size - length - 1, file);
            must_hold(fclose(file) == 0, "the file is written");
        }
    }
}

static bool is_there(const full_path *path) {
    return access(path->text, F_OK) == 0;
}

static void read_shaders(void) {
    full_path library = in_folder("lib");
    full_path prelude = in_folder("prelude.glsl");
    reel_inventory_options options = {
        .include_folders = (const char *[]){library.text, NULL},
        .preludes = (const char *[]){is_there(&prelude) ? prelude.text : NULL, NULL},
    };
    reel_inventory *inventory;
    reel_error error = {0};
    must_hold(reel_inventory_create(&inventory, NULL) == REEL_OK, "an inventory is made");
    succeeds(reel_inventory_add(inventory, in_folder("shaders").text, &options, &error), &error);
    succeeds(reel_inventory_pair_files(inventory, false, &error), &error);
    must_hold(reel_inventory_classify(inventory, NULL) == REEL_OK, "memory is bounded");
    reel_inventory_print(inventory, false, nowhere);
    reel_inventory_write_json(inventory, NULL, nowhere, NULL);
    reel_inventory_destroy(inventory);
}

static void read_profile(void) {
    reel_profile *profile;
    reel_error error = {0};
    if (!succeeds(reel_profile_read(in_folder("profile.json").text, &profile, &error), &error)) {
        return;
    }
    char *written = reel_profile_json(profile);
    reel_profile *again;
    must_hold(reel_profile_parse(written, strlen(written), &again, NULL) == REEL_OK,
              "a profile that was written can be read");
    char *rewritten = reel_profile_json(again);
    must_hold(strcmp(written, rewritten) == 0, "and it is the same profile");
    free(written);
    free(rewritten);
    reel_profile_free(profile);
    reel_profile_free(again);
}

static void hear_warning(void *user, const char *text) {
    fputs(text, user);
}

static void read_suite(void) {
    full_path known = in_folder("known.txt");
    reel_conformance_desc desc = {folder, .sample = 2, .user = nowhere, .warn = hear_warning};
    desc.known_failures = is_there(&known) ? known.text : NULL;
    reel_conformance *run;
    reel_error error = {0};
    if (succeeds(reel_conformance_create(&desc, &run, &error), &error)) {
        reel_conformance_write_table(run, nowhere);
        reel_conformance_write_json(run, nowhere);
        reel_conformance_destroy(run);
    }
}

static void read_frames(const char *text) {
    const uint64_t total = 1000;
    reel_set frames = {0};
    reel_error error = {0};
    if (succeeds(reel_set_parse(&frames, text, total, "frame", &error), &error)) {
        uint64_t count = 0;
        for (uint64_t frame = 0; reel_set_next(&frames, frame, &frame); frame++) {
            must_hold(frame < total && reel_set_has(&frames, frame), "a set has only frames of the trace");
            count++;
        }
        must_hold(count == reel_set_size(&frames), "a set counts each frame once");
    }
    reel_set_free(&frames);
}

/* Each line becomes an `input` record of a trace. */
static void read_input(const char *text) {
    full_path trace = in_folder("played.reel");
    reel_writer *writer;
    must_hold(reel_writer_open(&(reel_writer_desc){trace.text}, &writer, NULL) == REEL_OK, "opens");
    for (const char *line = text; *line; line += *line == '\n') {
        bytes entry = {0};
        bytes_append(&entry, line, strcspn(line, "\n"));
        reel_record record = {reel_function_by_opcode(REEL_OP_input)};
        record.args[0] = value_bytes(REEL_TYPE_JSON, bytes_text(&entry), entry.size);
        reel_writer_add(writer, &record, NULL);
        line += entry.size;
        bytes_free(&entry);
    }
    reel_writer_finish(writer, NULL, NULL);
    reel_writer_destroy(writer);

    played_input input = {0};
    reel_error error = {0};
    if (succeeds(played_input_read(&input, trace.text, &error), &error)) {
        cJSON *list = json_parse(input.entries.text.data, input.entries.text.size);
        must_hold(cJSON_IsArray(list), "the page gets a list in JSON");
        cJSON_Delete(list);
    }
    played_input_free(&input);
    unlink(trace.text);
}

static void read_as_text(const char *name, void (*read_text)(const char *text)) {
    bytes text = {0};
    if (file_read(in_folder(name).text, 1 << 20, &text, NULL) == REEL_OK) {
        read_text(bytes_text(&text));
    }
    bytes_free(&text);
}

static void read_files(void) {
    read_shaders();
    reel_unity_set declared = 0;
    reel_error error = {0};
    succeeds(reel_unity_read_declared(in_folder("Unity.shader").text, "A B", &declared, &error), &error);
    read_profile();
    read_suite();
    read_as_text("frames", read_frames);
    read_as_text("input", read_input);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (leaves_folder(data, size)) {
        return 0;
    }
    if (!nowhere) {
        nowhere = fopen("/dev/null", "w");
        make_folder();
    }
    for (const char *at = (const char *)data, *end = at + size; at < end;) {
        const char *feed = memchr(at, '\f', (size_t)(end - at));
        write_file(at, (size_t)((feed ? feed : end) - at));
        at = feed ? feed + 1 : end;
    }
    read_files();
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        unlink(in_folder(names[i]).text);
    }
    return 0;
}
