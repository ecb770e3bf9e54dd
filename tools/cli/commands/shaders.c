/* glreel shaders: extracts and classifies shaders, and checks them against a target. */
#include "shaders/inputs.h"

#include <stdlib.h>

static bool read_forbidden(reel_gate *gate, const cli_args *args) {
    reel_error error;
    reel_unity_set allowed = 0;
    const char *level = cli_value(args, "--max-target");
    if (level && reel_unity_parse_target(level, &allowed, &error) != REEL_OK) {
        cli_usage_error(args, "--max-target: %s", error.message);
        return false;
    }
    size_t cursor = 0;
    for (const char *list; (list = cli_next_value(args, "--allow", &cursor));) {
        if (reel_unity_parse_values(list, &allowed, &error) != REEL_OK) {
            cli_usage_error(args, "--allow: %s", error.message);
            return false;
        }
    }
    gate->forbidden = level || cli_flag(args, "--allow") ? ~reel_unity_with_implied(allowed) : 0;
    return true;
}

static bool read_undeclared(reel_gate *gate, const cli_args *args) {
    char *list = NULL;
    size_t size;
    size_t cursor = 0;
    FILE *joined = open_memstream(&list, &size);
    for (const char *keywords; joined && (keywords = cli_next_value(args, "--keyword", &cursor));) {
        fprintf(joined, "%s ", keywords);
    }
    reel_error error = {REEL_ERROR_MEMORY, "out of memory"};
    reel_unity_set declared = 0;
    bool is_read = joined && fclose(joined) == 0 &&
                   reel_unity_read_declared(gate->declared_path, list, &declared, &error) == REEL_OK;
    free(list);
    if (!is_read) {
        cli_fail(&error);
    }
    gate->undeclared = ~declared;
    return is_read;
}

/* On bad options it says why and returns false. */
static bool read_gate(reel_gate *gate, const cli_args *args) {
    size_t cursor = 0;
    gate->declared_path = cli_next_value(args, "--declared", &cursor);
    if (cli_next_value(args, "--declared", &cursor)) {
        cli_usage_error(args, "--declared takes one file; run once for each Unity shader");
        return false;
    }
    if (cli_flag(args, "--keyword") && !gate->declared_path) {
        cli_usage_error(args, "--keyword chooses among the lines of --declared FILE, which is missing");
        return false;
    }
    return read_forbidden(gate, args) && (!gate->declared_path || read_undeclared(gate, args));
}

/* An invalid shader in a recording is a fact about the game, which its author often cannot mend. */
static int judge(const reel_inventory *inventory, const reel_gate *gate) {
    for (size_t i = 0; i < inventory->shader_count; i++) {
        if (inventory->shaders[i]->status == REEL_SHADER_INVALID && inventory->shaders[i]->from_file) {
            return EXIT_FAILED;
        }
    }
    static const int statuses[] = {
        [REEL_GATE_FAILED] = EXIT_FAILED, [REEL_GATE_INCOMPLETE] = EXIT_INCOMPLETE};
    return gate ? statuses[reel_gate_judge(gate, inventory)] : EXIT_OK;
}

/* `gate` is NULL when no option asks for one. */
static int classify(const cli_args *args, reel_inventory *inventory, const reel_gate *gate) {
    const char *folder = cli_value(args, "--output");
    reel_error error;
    if ((folder && reel_prepare_folder(folder, &error) != REEL_OK) ||
        reel_inventory_classify(inventory, &error) != REEL_OK ||
        (folder && reel_inventory_extract(inventory, folder, cli_flag(args, "--force"), &error) != REEL_OK)) {
        return cli_fail(&error);
    }
    if (!cli_flag(args, "--json")) {
        reel_inventory_print(inventory, cli_flag(args, "--summary"), stdout);
        if (gate) {
            putchar('\n');
            reel_gate_print(gate, inventory, stdout);
        }
    } else if (reel_inventory_write_json(inventory, gate, stdout, &error) != REEL_OK) {
        return cli_fail(&error);
    }
    if (folder) {
        size_t count = inventory->shader_count;
        cli_message("wrote %zu shader%s and manifest.json to %s", count, cli_plural(count), folder);
    }
    return judge(inventory, gate);
}

static int run_shaders(const cli_args *args) {
    reel_gate gate = {0};
    if (!read_gate(&gate, args)) {
        return EXIT_BAD_INPUT;
    }
    bool has_gate = gate.declared_path || cli_flag(args, "--max-target") || cli_flag(args, "--allow");
    int input_status;
    reel_inventory *inventory = shaders_gather(args, cli_value(args, "--stage"), &input_status);
    int status = inventory ? classify(args, inventory, has_gate ? &gate : NULL) : EXIT_OK;
    reel_inventory_destroy(inventory);
    return input_status == EXIT_BAD_INPUT || status == EXIT_OK ? input_status : status;
}

const cli_command cli_command_shaders = {
    .name = "shaders",
    .summary = "Extract shaders and say which GPU features they need",
    .usage = "INPUT... [-o DIR] [options]",
    .description =
        "An INPUT is a trace, a Spector.js capture, a shader file or a folder of them.\n"
        "Gives Unity's #pragma require values and #pragma target for each shader, each program and\n"
        "the whole game, with other features, and marks each branch static, uniform or divergent.",
    .examples = "glreel shaders game.reel -o shaders/\n"
                "glreel shaders game.reel --summary --max-target 2.5 --allow fragcoord\n"
                "glreel shaders effects/ -I lib --prelude host.glsl -DQUALITY=1\n"
                "glreel shaders water.vert water.frag --declared Water.shader --keyword FOAM",
    .options =
        (const cli_option[]){
            {"--output", "-o", "DIR", "Write each source and manifest.json there."},
            {"--force", NULL, NULL, "Replace edited shaders, or another manifest.json, in DIR."},
            {"--json", NULL, NULL, "Print JSON."},
            {"--summary", NULL, NULL, "Print only the totals, invalid shaders and the check."},
            {"--max-target", NULL, "LEVEL", "Fail if a line needs more than this target, such as 2.5."},
            {"--allow", NULL, "VALUES", "Fail if a line needs more than these values and --max-target."},
            {"--declared", NULL, "FILE", "Fail if a line needs more than this Unity shader declares."},
            {"--keyword", NULL, "KEYWORD", "Turn on a keyword for --declared; may be repeated."},
            {"--stage", NULL, "STAGE", "vertex or fragment, for files whose name and text do not tell."},
            SHADER_FILE_OPTIONS,
            {0},
        },
    .min_inputs = 1,
    .max_inputs = CLI_ANY_NUMBER,
    .run = run_shaders,
};
