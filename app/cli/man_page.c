#include "manual.h"

#include "wording.h"

#include <stdio.h>

// One line of roff, in which no character is a command.
static void print_text(const char *text)
{
    (void)fputs("\\&", stdout);
    for (; *text; text++)
        if (*text == '-' || *text == '\\')
            (void)fputs(*text == '-' ? "\\-" : "\\e", stdout);
        else
            putchar(*text == '\n' ? ' ' : *text);
    putchar('\n');
}

static void print_entry(const char *term, const char *meaning)
{
    (void)fputs(".TP\n.B ", stdout);
    print_text(term);
    print_text(meaning);
}

static void print_option(arena_t *arena, const sinew_option_info *option)
{
    print_entry(option_form(arena, option), option_meaning(arena, option));
}

static void print_command(arena_t *arena, const sinew_stage_info *command, const char *operands)
{
    (void)fputs(".SS ", stdout);
    print_text(arena_format(arena, "sinew %s %s", command->name, operands));
    print_text(command->help);
    puts(".PP\n.RS\n.EX");
    print_text(command->example);
    puts(".EE\n.RE");
}

static void print_commands(arena_t *arena)
{
    for (int i = 0; sinew_stage_at(i); i++) {
        const sinew_stage_info *stage = sinew_stage_at(i);
        const char *lenders = lenders_line(arena, stage, "");
        print_command(arena, stage, stage_operands(stage));
        print_options(arena, stage, false, print_option);
        if (*lenders) {
            puts(".PP");
            print_text(lenders + 1);
        }
    }
    for (int i = 0; front_at(i); i++) {
        print_command(arena, &front_at(i)->info, front_at(i)->operands);
        for (int o = 0; o < front_at(i)->option_count; o++)
            print_option(arena, &front_at(i)->options[o]);
    }
}

void print_man_page(arena_t *arena)
{
    printf(".TH SINEW 1 \"\" \"Sinew %s\"\n.nh\n.ad l\n", sinew_version());
    puts(".SH NAME\nsinew \\- take a 3D model to a rigged, animated, engine\\-ready asset\n"
         ".SH SYNOPSIS\n.B sinew\n.I COMMAND MODEL\n.RB [ \\-o\n.IR OUT ]\n.RI [ options ]\n"
         ".SH DESCRIPTION\nSinew repairs, rigs, animates and converts 3D models, offline and on the CPU.\n"
         "A file's format follows its content on the way in, and its extension on the way out.\n"
         "No input is replaced unless \\-o names it.\n"
         ".SH OPTIONS OF EVERY COMMAND");
    print_options(arena, sinew_stage_at(0), true, print_option);
    puts(".SH COMMANDS");
    print_commands(arena);
    puts(".SH EXIT STATUS");
    for (int code = 0; exit_meaning(code); code++)
        print_entry(arena_format(arena, "%d", code), exit_meaning(code));
    puts(".SH ENVIRONMENT");
    print_entry("NO_COLOR", "If set, messages have no colour.");
    print_entry("SINEW_QUEUE", "The queue's database, unless --queue names one.");
    print_entry("XDG_STATE_HOME",
                "Holds the folder sinew, with the queue and the studio's files. Default: ~/.local/state.");
    puts(".SH SEE ALSO\nThe manual, which is installed in share/doc/sinew.");
}
