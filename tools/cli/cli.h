/* What every command shares: its description, its parsed arguments, and how it reports. */
#ifndef CLI_H
#define CLI_H

#include <glreel/output.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum {
    EXIT_OK = 0,
    EXIT_FAILED = 1,     /* A check, comparison or compilation failed. */
    EXIT_BAD_INPUT = 2,  /* Wrong usage, or input that cannot be read. */
    EXIT_INCOMPLETE = 3, /* The work was done on incomplete data. */
};

#define CLI_EXIT_STATUSES                                                                                    \
    "0 success; 1 a check, comparison or compilation failed; 2 wrong usage or\n"                             \
    "unreadable input; 3 the work was done on incomplete data."

typedef struct cli_option {
    const char *name;  /* "--output". A single dash works too, as in "-ogles". */
    const char *alias; /* "-o", or NULL. A one-letter spelling may have its value attached, as in "-DX=1". */
    const char *value; /* "FILE", or NULL for a flag. */
    const char *help;
} cli_option;

typedef struct cli_args cli_args;

enum {
    CLI_ANY_NUMBER = -1
};

typedef struct cli_command {
    const char *name;
    const char *summary;       /* One line for the list of commands. */
    const char *usage;         /* What follows the name: "TRACE [options]". */
    const char *description;   /* Lines of at most 100 characters. */
    const char *examples;      /* One command a line. */
    const cli_option *options; /* Ends with an empty entry. */
    int min_inputs;
    int max_inputs;
    bool is_guarded; /* It draws, so it runs under guard.h, and lists GUARD_OPTION. */
    int (*run)(const cli_args *args);
} cli_command;

typedef struct cli_given_option {
    const cli_option *option;
    const char *value;
} cli_given_option;

struct cli_args {
    const cli_command *command;
    const char **inputs;
    size_t input_count;
    cli_given_option *given;
    size_t given_count;
};

/* Parses the words after the command's name and runs it. Returns the exit status. */
int cli_run(const cli_command *command, int argc, char **argv);

void cli_print_help(const cli_command *command);

/* The list of commands ends with NULL. */
void cli_print_man_page(const cli_command *const *commands);
void cli_print_bash_completion(const cli_command *const *commands);

bool cli_flag(const cli_args *args, const char *name);

/* The option's last value, or NULL. */
const char *cli_value(const cli_args *args, const char *name);

/* The values of a repeated option in order, from a cursor that starts at 0; then NULL. */
const char *cli_next_value(const cli_args *args, const char *name, size_t *cursor);

/* The same as a list that ends with NULL, for the caller to free. NULL when out of memory. */
const char **cli_all_values(const cli_args *args, const char *name);

/* These leave `value` alone when the option is absent. On a bad value they say why and return false. */
bool cli_integer(const cli_args *args, const char *name, int64_t min, int64_t max, int64_t *value);
bool cli_number(const cli_args *args, const char *name, double min, double max, double *value);

/* The same for --shard I/N. `shard` counts from 0. */
bool cli_shard(const cli_args *args, size_t *shard, size_t *count);

/* Prints "glreel: " and a line to standard error, with control characters made harmless. */
void cli_message(const char *format, ...) REEL_PRINTF(1);

/* Prints a line of results to standard output, with control characters made harmless. */
void cli_result(const char *format, ...) REEL_PRINTF(1);

/* Prints the message and a pointer to --help. Returns EXIT_BAD_INPUT. */
int cli_usage_error(const cli_args *args, const char *format, ...) REEL_PRINTF(2);

/* Prints the error. Returns EXIT_INCOMPLETE for REEL_ERROR_INCOMPLETE, else EXIT_BAD_INPUT. */
int cli_fail(const reel_error *error);

/* Flushes the results. Gives `status`, or EXIT_BAD_INPUT when they could not be written. */
int cli_finish_output(int status);

/* Makes Ctrl-C and the like remove the leftovers, and then end the program. */
void cli_catch_signals(void);

/* Seconds from an arbitrary start, never going backwards. */
double cli_seconds(void);

/* "s" unless `count` is 1. */
static inline const char *cli_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

#define CLI_ERASE_LINE "\r\033[K"

/* Rewrites one status line when standard error is a terminal, a few times a second at most. */
void cli_progress(const char *format, ...) REEL_PRINTF(1);
void cli_progress_clear(void);

/* Shows the library's progress in that line. */
extern const reel_progress cli_progress_line;

#endif
