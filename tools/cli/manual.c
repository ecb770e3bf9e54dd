/* The man page and bash completion, written from the commands' own descriptions. */
#include "cli.h"

#include <stdio.h>

/* Each line starts with a character of no width, so that none is taken for a request. */
static void print_roff(const char *text) {
    fputs("\\&", stdout);
    for (; *text; text++) {
        if (*text == '\\') {
            fputs("\\e", stdout);
        } else if (*text == '-') {
            fputs("\\-", stdout);
        } else if (*text == '\'') {
            fputs("\\(aq", stdout);
        } else if (*text == '\n') {
            fputs("\n\\&", stdout);
        } else {
            putchar(*text);
        }
    }
}

static void print_man_section(const cli_command *command) {
    printf(".SS glreel %s ", command->name);
    print_roff(command->usage);
    printf("\n.nf\n");
    print_roff(command->description);
    printf("\n.fi\n");
    for (const cli_option *option = command->options; option && option->name; option++) {
        printf(".TP\n\\fB");
        if (option->alias) {
            print_roff(option->alias);
            printf(", ");
        }
        print_roff(option->name);
        printf("\\fR \\fI");
        print_roff(option->value ? option->value : "");
        printf("\\fR\n");
        print_roff(option->help);
        printf("\n");
    }
    if (command->examples) {
        printf(".PP\n.EX\n");
        print_roff(command->examples);
        printf("\n.EE\n");
    }
}

void cli_print_man_page(const cli_command *const *commands) {
    printf(".TH GLREEL 1 \"\" \"glreel %s\"\n"
           ".SH NAME\nglreel \\- record WebGL and replay it without a browser\n"
           ".SH SYNOPSIS\n.B glreel\n.I COMMAND\n[options]\n"
           ".SH COMMANDS\n",
           reel_version());
    for (; *commands; commands++) {
        print_man_section(*commands);
    }
    printf(".SH EXIT STATUS\n" CLI_EXIT_STATUSES
           "\n.SH SEE ALSO\nThe manual, installed under share/doc/glreel.\n");
}

void cli_print_bash_completion(const cli_command *const *commands) {
    printf("_glreel() {\n"
           "    local word=${COMP_WORDS[COMP_CWORD]} choices=\n"
           "    if ((COMP_CWORD == 1)); then\n"
           "        choices='--help --version");
    for (const cli_command *const *command = commands; *command; command++) {
        printf(" %s", (*command)->name);
    }
    printf("'\n"
           "    elif [[ $word == -* ]]; then\n"
           "        case ${COMP_WORDS[1]} in\n");
    for (; *commands; commands++) {
        printf("        %s) choices='--help", (*commands)->name);
        for (const cli_option *option = (*commands)->options; option && option->name; option++) {
            printf(" %s", option->name);
        }
        printf("' ;;\n");
    }
    printf("        esac\n"
           "    fi\n"
           "    mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- \"$word\")\n"
           "}\n"
           "complete -o default -F _glreel glreel\n");
}
