/* `glreel state`: prints the WebGL state at one place in a trace. */
#include "guard.h"
#include "replay_options.h"
#include "trace_input.h"

#include <glreel/play.h>
#include <glreel/shortcut.h>
#include <glreel/state.h>

/* The place to stop at: after a call, or at the end of a frame. */
typedef struct stop {
    bool is_frame;
    uint64_t number;
    uint64_t calls;
    uint64_t frame;
    bool met_missing_data;
} stop;

static bool read_stop(const cli_args *args, const reel_input *input, stop *place) {
    const char *call = cli_value(args, "--call");
    const char *frame = cli_value(args, "--frame");
    if (!call == !frame) {
        cli_usage_error(args, "say where to stop, with either --call N or --frame N");
        return false;
    }
    reel_set set = {0};
    bool is_usable = call ? trace_input_calls(input, call, &set) : trace_input_frames(input, frame, &set);
    if (is_usable && reel_set_size(&set) != 1) {
        cli_usage_error(args, "%s takes one number, or last", call ? "--call" : "--frame");
        is_usable = false;
    }
    *place = (stop){.is_frame = frame != NULL, .number = is_usable ? set.ranges[0].first : 0};
    reel_set_free(&set);
    return is_usable;
}

static reel_status approach(void *user, const reel_record *record, const reel_effect *effect,
                            reel_error *error) {
    (void)error;
    stop *place = user;
    bool ends_frame = record->function->opcode == REEL_OP_endFrame;
    place->calls = record->call + !(record->function->flags & REEL_FLAG_EVENT);
    place->frame = record->frame;
    place->met_missing_data |= effect->missing;
    bool is_there =
        place->is_frame ? ends_frame && record->frame == place->number : place->calls > place->number;
    return is_there ? REEL_END : REEL_OK;
}

static int print_state(const cli_args *args, const reel_input *input, reel_replayer *replayer, stop *place) {
    const char *folder = cli_value(args, "--png");
    int64_t context = 0;
    if (!cli_integer(args, "--context", 1, UINT32_MAX, &context)) {
        return EXIT_BAD_INPUT;
    }
    reel_error error;
    reel_play_desc play = {.reader = input->reader,
                           .name = input->path,
                           .replayer = replayer,
                           .user = place,
                           .after = approach,
                           .progress = cli_progress_line};
    reel_status status = folder ? reel_prepare_folder(folder, &error) : REEL_OK;
    status = status == REEL_OK ? reel_play(&play, &error) : status;
    cli_progress_clear();
    if (status == REEL_END) {
        reel_error_set(&error, REEL_ERROR_FORMAT, "%s: the trace ends before that place", input->path);
    } else if (status == REEL_OK) {
        reel_state_desc desc = {replayer,
                                (int64_t)place->calls - 1,
                                place->frame,
                                (uint32_t)context,
                                .only_bound = cli_flag(args, "--bound"),
                                .png_folder = folder};
        status = reel_state_write_json(&desc, stdout, &error);
        if (status == REEL_ERROR_ARGUMENT) {
            reel_error_prefix(&error, "%s", input->path);
        }
    }
    if (status == REEL_OK && place->met_missing_data) {
        cli_message("%s: calls up to that place need data that the trace lacks", input->path);
        return EXIT_INCOMPLETE;
    }
    return status == REEL_OK ? trace_input_exit_status(input, REEL_OK, NULL) : cli_fail(&error);
}

/* The frame of the place. A fault of the trace is left for the replay to meet. */
static uint64_t find_frame(const reel_input *input, const stop *place) {
    uint64_t frame = place->is_frame ? place->number : 0;
    reel_reader *reader = NULL;
    reel_reader_desc file = {.path = input->trace, .skip_payloads = true};
    if (!place->is_frame && reel_reader_open(&file, &reader, NULL) == REEL_OK &&
        reel_reader_seek_call(reader, place->number, NULL) == REEL_OK) {
        const reel_record *record;
        while (reel_reader_next(reader, &record, NULL) == REEL_OK && record->call <= place->number) {
            frame = record->frame;
        }
    }
    reel_reader_destroy(reader);
    return frame;
}

static int run(const cli_args *args) {
    reel_replayer_desc desc;
    reel_input input;
    if (!replay_options_read(args, &desc) || !trace_input_open(&input, args->inputs[0], false)) {
        return EXIT_BAD_INPUT;
    }
    desc.no_gl = !cli_value(args, "--png");
    int status = EXIT_BAD_INPUT;
    stop place;
    if (read_stop(args, &input, &place)) {
        reel_error error;
        reel_replayer *replayer = NULL;
        uint64_t frame = find_frame(&input, &place);
        reel_shortcut_desc shortcut = {input.trace, &(reel_set){&(reel_range){frame, frame}, 1},
                                       REEL_SHORTCUT_STATE, &desc, cli_progress_line};
        status = reel_shortcut_replayer(&shortcut, &replayer, &error) == REEL_OK
                     ? print_state(args, &input, replayer, &place)
                     : cli_fail(&error);
        reel_replayer_destroy(replayer);
    }
    reel_input_close(&input);
    return status;
}

const cli_command cli_command_state = {
    .name = "state",
    .summary = "Print the WebGL state after a call",
    .usage = "TRACE --call N [options]",
    .description =
        "Prints the whole state of the current context as JSON: parameters, bindings and every object,\n"
        "with the values of uniforms and of the members of uniform blocks. Only --png needs a GL driver.",
    .examples = "glreel state game.reel --call 1204 --bound\n"
                "glreel state game.reel --frame last --png images",
    .options =
        (const cli_option[]){
            {"--call", NULL, "N", "The state after this call: a number, or last."},
            {"--frame", NULL, "N", "The state at the end of this frame."},
            {"--bound", NULL, NULL, "List only the objects that a draw would use there."},
            {"--context", NULL, "ID", "This context, in place of the current one."},
            {"--png", NULL, "DIR", "Write the drawing buffer and each texture and renderbuffer as PNG."},
            {"--json", NULL, NULL, "Accepted for symmetry: the output is always JSON."},
            GUARD_OPTION,
            REPLAY_OPTIONS,
            {0},
        },
    .min_inputs = 1,
    .max_inputs = 1,
    .is_guarded = true,
    .run = run,
};
