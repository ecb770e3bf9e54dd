/* The program: picks the command, and tidies up however it ends. */
#include "cli.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

#define COMMAND(name) extern const cli_command cli_command_##name;
#include "command_list.inc"
#undef COMMAND

#define COMMAND(name) &cli_command_##name,
static const cli_command *const commands[] = {
#include "command_list.inc"
    NULL,
};

static void print_overview(FILE *stream) {
    fputs("Usage: glreel COMMAND [options]\n\n"
          "Records what a page asks of WebGL, and replays it without a browser.\n\n"
          "Commands:\n",
          stream);
    for (const cli_command *const *command = commands; *command; command++) {
        fprintf(stream, "  %-10s %s\n", (*command)->name, (*command)->summary);
    }
    fputs("\nTo start:\n"
          "  glreel record ./Build -o game.reel    open the printed address, play, press Ctrl-C\n"
          "  glreel check game.reel                replay it and compare with the browser\n\n"
          "Exit status: " CLI_EXIT_STATUSES "\n\n"
          "'glreel COMMAND --help' explains a command. 'glreel --version' prints the version,\n"
          "--man-page the manual page and --bash-completion a completion script.\n",
          stream);
}

static int dispatch(int argc, char **argv) {
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("glreel %s\n", reel_version());
        return EXIT_OK;
    }
    if (strcmp(argv[1], "--man-page") == 0) {
        cli_print_man_page(commands);
        return EXIT_OK;
    }
    if (strcmp(argv[1], "--bash-completion") == 0) {
        cli_print_bash_completion(commands);
        return EXIT_OK;
    }
    bool wants_help =
        strcmp(argv[1], "help") == 0 || strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0;
    if (wants_help && argc == 2) {
        print_overview(stdout);
        return EXIT_OK;
    }
    const char *name = argv[wants_help ? 2 : 1];
    for (const cli_command *const *command = commands; *command; command++) {
        if (strcmp((*command)->name, name) != 0) {
            continue;
        }
        if (wants_help) {
            cli_print_help(*command);
            return EXIT_OK;
        }
        return cli_run(*command, argc - 2, argv + 2);
    }
    cli_message("unknown command \"%s\"; 'glreel --help' lists the commands", name);
    return EXIT_BAD_INPUT;
}

static void on_ending(int number) {
    reel_leftovers_remove(false);
    signal(number, SIG_DFL);
    raise(number);
}

void cli_catch_signals(void) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    struct sigaction action = {.sa_handler = on_ending};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction before;
        if (sigaction(endings[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) { /* As under nohup. */
            sigaction(endings[i], &action, NULL);
        }
    }
}

int main(int argc, char **argv) {
    reel_leftovers_start();
    signal(SIGXFSZ, SIG_IGN); /* A limit on file size is then a failed write, like a full disk. */
    signal(SIGCHLD, SIG_DFL); /* Were it ignored, as a parent can leave it, exit statuses would be lost. */
    cli_catch_signals();
    int status = cli_finish_output(dispatch(argc, argv));
    reel_leftovers_remove(status == EXIT_OK);
    return status;
}
