/* Parses a command's options, and reads their values. */
#include "cli.h"
#include "guard.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Whether `word` is this spelling. `attached` receives the value in "--name=value" or "-Xvalue". */
static bool matches(const char *word, const char *spelling, bool takes_value, const char **attached) {
    size_t length = spelling ? strlen(spelling) : 0;
    if (length == 0 || strncmp(word, spelling, length) != 0) {
        return false;
    }
    const char *rest = word + length;
    if (*rest == '\0') {
        return true;
    }
    if (takes_value && (*rest == '=' || length == 2)) {
        *attached = rest + (*rest == '=');
        return true;
    }
    return false;
}

static const cli_option *find_option(const cli_command *command, const char *word, const char **attached) {
    /* Exact spellings go first, so that "-ogles" is not "-o gles". */
    for (int allow_attached = 0; allow_attached <= 1; allow_attached++) {
        for (const cli_option *option = command->options; option && option->name; option++) {
            bool takes_value = allow_attached && option->value;
            if (matches(word, option->name, takes_value, attached) ||
                matches(word, option->alias, takes_value, attached)) {
                return option;
            }
        }
    }
    return NULL;
}

static int parse_and_run(cli_args *args, int argc, char **argv) {
    const cli_command *command = args->command;
    bool options_ended = false;
    for (int i = 0; i < argc; i++) {
        const char *word = argv[i];
        if (options_ended || word[0] != '-' || word[1] == '\0') {
            args->inputs[args->input_count++] = word;
            continue;
        }
        if (strcmp(word, "--") == 0) {
            options_ended = true;
            continue;
        }
        if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            cli_print_help(command);
            return EXIT_OK;
        }
        const char *value = NULL;
        const cli_option *option = find_option(command, word, &value);
        if (!option) {
            return cli_usage_error(args, "unknown option %s", word);
        }
        if (option->value && !value) {
            if (++i == argc) {
                return cli_usage_error(args, "%s needs a value: %s %s", word, word, option->value);
            }
            value = argv[i];
        }
        args->given[args->given_count++] = (cli_given_option){option, value ? value : ""};
    }
    if (args->input_count < (size_t)command->min_inputs) {
        return cli_usage_error(args, "an input is missing: glreel %s %s", command->name, command->usage);
    }
    if (command->max_inputs != CLI_ANY_NUMBER && args->input_count > (size_t)command->max_inputs) {
        return cli_usage_error(args, "unexpected argument %s", args->inputs[command->max_inputs]);
    }
    return command->is_guarded ? guard_run_command(args) : command->run(args);
}

int cli_run(const cli_command *command, int argc, char **argv) {
    cli_args args = {
        .command = command,
        .inputs = calloc((size_t)argc + 1, sizeof *args.inputs),
        .given = calloc((size_t)argc + 1, sizeof *args.given),
    };
    int status = EXIT_BAD_INPUT;
    if (args.inputs && args.given) {
        status = parse_and_run(&args, argc, argv);
    } else {
        cli_message("out of memory");
    }
    free(args.inputs);
    free(args.given);
    return status;
}

const char *cli_next_value(const cli_args *args, const char *name, size_t *cursor) {
    while (*cursor < args->given_count) {
        const cli_given_option *given = &args->given[(*cursor)++];
        if (strcmp(given->option->name, name) == 0) {
            return given->value;
        }
    }
    return NULL;
}

const char *cli_value(const cli_args *args, const char *name) {
    const char *last = NULL;
    size_t cursor = 0;
    for (const char *value; (value = cli_next_value(args, name, &cursor));) {
        last = value;
    }
    return last;
}

bool cli_flag(const cli_args *args, const char *name) {
    return cli_value(args, name) != NULL;
}

bool cli_integer(const cli_args *args, const char *name, int64_t min, int64_t max, int64_t *value) {
    const char *text = cli_value(args, name);
    if (!text) {
        return true;
    }
    char *end;
    errno = 0;
    int64_t parsed = strtoll(text, &end, 10);
    if (errno || end == text || *end || parsed < min || parsed > max) {
        cli_usage_error(args, "%s takes a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"", name,
                        min, max, text);
        return false;
    }
    *value = parsed;
    return true;
}

bool cli_number(const cli_args *args, const char *name, double min, double max, double *value) {
    const char *text = cli_value(args, name);
    if (!text) {
        return true;
    }
    char *end;
    double parsed = strtod(text, &end);
    if (end == text || *end || !(parsed >= min && parsed <= max)) {
        cli_usage_error(args, "%s takes a number from %g to %g, not \"%s\"", name, min, max, text);
        return false;
    }
    *value = parsed;
    return true;
}

bool cli_shard(const cli_args *args, size_t *shard, size_t *count) {
    const char *text = cli_value(args, "--shard");
    if (!text) {
        return true;
    }
    char *end = NULL;
    long number = strtol(text, &end, 10);
    long total = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    if (*end != '\0' || number < 1 || number > total) {
        cli_usage_error(args, "--shard takes I/N with I from 1 to N, like 2/4, not \"%s\"", text);
        return false;
    }
    *shard = (size_t)number - 1;
    *count = (size_t)total;
    return true;
}

const char **cli_all_values(const cli_args *args, const char *name) {
    const char **list = calloc(args->given_count + 1, sizeof *list);
    size_t cursor = 0;
    for (size_t i = 0; list && i < args->given_count; i++) {
        list[i] = cli_next_value(args, name, &cursor);
    }
    return list;
}
