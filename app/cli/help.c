#include "help.h"

#include "wording.h"

#include <stdio.h>
#include <string.h>

enum { PAGE_WIDTH = 80, HELP_COLUMN = 26 };

// Continues a line that has reached `margin`.
static void print_wrapped(const char *text, int margin)
{
    for (int column = margin; *text; text += strspn(text, " ")) {
        const int length = (int)strcspn(text, " ");
        if (column > margin && column + 1 + length > PAGE_WIDTH)
            column = printf("\n%*s", margin, "") - 1;
        column += printf("%s%.*s", column > margin ? " " : "", length, text);
        text += length;
    }
    putchar('\n');
}

static void print_option_lines(arena_t *arena, const sinew_option_info *option)
{
    printf("  %-*s ", HELP_COLUMN - 3, option_form(arena, option));
    print_wrapped(option_meaning(arena, option), HELP_COLUMN);
}

void print_overview(void)
{
    puts("Sinew takes a 3D model to a rigged, animated, engine-ready asset.\n\nUsage: sinew COMMAND MODEL [-o OUT] "
         "[options]\n\nCommands:");
    for (int i = 0; sinew_stage_at(i); i++)
        printf("  %-13s%s\n", sinew_stage_at(i)->name, sinew_stage_at(i)->summary);
    for (int i = 0; front_at(i); i++)
        printf("  %-13s%s\n", front_at(i)->info.name, front_at(i)->info.summary);
    printf("\nExample:\n  %s\n\n", sinew_stage_at(0)->example);
    puts("  sinew COMMAND --help      the command's options\n  sinew --reference         every command and option, as "
         "Markdown\n  sinew --man               the same, as a man page\n"
         "  sinew --completion SHELL  completions for bash, zsh or fish\n  sinew --version");
}

void print_stage_help(arena_t *arena, const sinew_stage_info *stage)
{
    printf("Usage: sinew %s %s [options]\n\n", stage->name, stage_operands(stage));
    print_wrapped(stage->help, 0);
    printf("\nExample:\n  %s\n\nOptions:\n", stage->example);
    print_options(arena, stage, false, print_option_lines);
    (void)fputs(lenders_line(arena, stage, "'"), stdout);
    puts("\nOptions of every command:");
    print_options(arena, stage, true, print_option_lines);
}

void print_front_help(arena_t *arena, const front_t *front)
{
    printf("Usage: sinew %s %s [options]\n\n", front->info.name, front->operands);
    print_wrapped(front->info.help, 0);
    printf("\nExample:\n  %s\n\nOptions:\n", front->info.example);
    for (int i = 0; i < front->option_count; i++)
        print_option_lines(arena, &front->options[i]);
    for (int i = 0; program_option(i); i++)
        if (front_takes(front, program_option(i)) && !program_option_letter(program_option(i)))
            print_option_lines(arena, program_option(i));
    if (front->passes_options)
        puts("\nIt also takes the options of the command that it runs.");
}
