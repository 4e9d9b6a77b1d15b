#include "help.h"

#include "arguments.h"

#include <stdio.h>
#include <string.h>

enum { PAGE_WIDTH = 80, HELP_COLUMN = 26, FEW_LENDERS = 4 };

typedef void option_printer_t(arena_t *arena, const sinew_option_info *option);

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

static const char *option_form(arena_t *arena, const sinew_option_info *option)
{
    const char letter = program_option_letter(option);
    const char *value = option->value ? arena_format(arena, " %s%s", option->value, option->list ? "..." : "") : "";
    return arena_format(arena, "%s--%s%s", letter ? arena_format(arena, "-%c, ", letter) : "", option->name, value);
}

static const char *option_meaning(arena_t *arena, const sinew_option_info *option)
{
    const char *text = option->help;
    for (int i = 0; option->choices && option->choices[i]; i++)
        text = arena_format(arena, "%s %s%s%s", text, i ? "" : "One of ", option->choices[i],
                            option->choices[i + 1]              ? ","
                            : option->type == SINEW_OPTION_FILE ? ", or a file."
                                                                : ".");
    if (option->type == SINEW_OPTION_INTEGER)
        text = arena_format(arena, "%s From %.0f to %.0f.", text, option->low, option->high);
    if (option->type == SINEW_OPTION_NUMBER)
        text = arena_format(arena, "%s From %g to %g.", text, option->low, option->high);
    if (option->type == SINEW_OPTION_LENGTH)
        text = arena_format(arena, "%s In metres, or with mm, cm, in or ft.", text);
    if (option->repeats && !option->list)
        text = arena_format(arena, "%s May be repeated.", text);
    return option->preset ? arena_format(arena, "%s Default: %s.", text, option->preset) : text;
}

static void print_options(arena_t *arena, const sinew_stage_info *stage, bool common, option_printer_t *print)
{
    for (int i = 0; common && program_option(i); i++)
        print(arena, program_option(i));
    for (int i = 0; sinew_stage_option(stage, i); i++)
        if (sinew_stage_option(stage, i)->common == common)
            print(arena, sinew_stage_option(stage, i));
}

static void print_option_lines(arena_t *arena, const sinew_option_info *option)
{
    printf("  %-*s ", HELP_COLUMN - 3, option_form(arena, option));
    print_wrapped(option_meaning(arena, option), HELP_COLUMN);
}

static const char *lenders_line(arena_t *arena, const sinew_stage_info *stage, const char *quote)
{
    const char *line = "";
    if (sinew_stage_lender(stage, FEW_LENDERS))
        return "\nIt also takes the options of the commands that it runs.\n";
    for (int i = 0; sinew_stage_lender(stage, i); i++)
        line = arena_format(arena, "%s%s %ssinew %s%s", line, i ? " and of" : "It also takes the options of", quote,
                            sinew_stage_lender(stage, i)->name, quote);
    return *line ? arena_format(arena, "\n%s.\n", line) : line;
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
    puts("  sinew COMMAND --help    the command's options\n  sinew --reference       every command and option, as "
         "Markdown\n  sinew --version");
}

void print_stage_help(arena_t *arena, const sinew_stage_info *stage)
{
    printf("Usage: sinew %s %s%s [options]\n\n", stage->name, strcmp(stage->name, "run") ? "MODEL" : "RECIPE",
           stage_writes(stage) ? " [-o OUT]" : "");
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

static void print_option_row(arena_t *arena, const sinew_option_info *option)
{
    printf("| `%s` | %s |\n", option_form(arena, option), option_meaning(arena, option));
}

static void print_option_table(arena_t *arena, const sinew_stage_info *stage, bool common)
{
    puts("\n| Option | Meaning |\n|---|---|");
    print_options(arena, stage, common, print_option_row);
}

static void print_assets(const sinew_stage_info *stage, sinew_relation relation, const char *label)
{
    printf("- %s: %s", label, sinew_stage_asset(stage, relation, 0) ? "" : "nothing");
    for (int i = 0; sinew_stage_asset(stage, relation, i); i++)
        printf("%s%s", i ? ", " : "", sinew_stage_asset(stage, relation, i));
    putchar('\n');
}

static void print_stage_section(arena_t *arena, const sinew_stage_info *stage)
{
    printf("\n## sinew %s\n\n%s\n\n```sh\n%s\n```\n\n", stage->name, stage->help, stage->example);
    print_assets(stage, SINEW_NEEDS, "Needs");
    print_assets(stage, SINEW_MAKES, "Makes");
    print_assets(stage, SINEW_SPOILS, "Spoils");
    print_option_table(arena, stage, false);
    (void)fputs(lenders_line(arena, stage, "`"), stdout);
    puts("\n| `--json` field | Meaning |\n|---|---|");
    for (int i = 0; sinew_stage_result(stage, i); i++)
        printf("| `%s` | %s |\n", sinew_stage_result(stage, i)->name, sinew_stage_result(stage, i)->help);
}

static void print_front_section(arena_t *arena, const front_t *front)
{
    printf("\n## sinew %s\n\n`sinew %s %s [options]`\n\n%s\n\n```sh\n%s\n```\n", front->info.name, front->info.name,
           front->operands, front->info.help, front->info.example);
    puts("\n| Option | Meaning |\n|---|---|");
    for (int i = 0; i < front->option_count; i++)
        print_option_row(arena, &front->options[i]);
    if (front->result_count)
        puts("\n| `--json` field | Meaning |\n|---|---|");
    for (int i = 0; i < front->result_count; i++)
        printf("| `%s` | %s |\n", front->results[i].name, front->results[i].help);
}

void print_reference(arena_t *arena)
{
    puts(
        "# Command reference\n\n"
        "<!-- Generated from the stage table: build/sinew --reference > docs/reference.md -->\n\n"
        "`sinew COMMAND MODEL [-o OUT] [options]`\n\n"
        "| Exit code | Meaning |\n|---|---|\n"
        "| 0 | Done, perhaps with findings. |\n"
        "| 1 | It could not be done, or was cancelled. No result is written. |\n"
        "| 2 | Wrong usage. |\n"
        "| 3 | Done, but the result is not what was required. |\n\n"
        "Messages go to standard error, with a progress bar and colour only on a terminal; `NO_COLOR` is honoured.\n"
        "The `--json` object has `output`, the command's own fields, `files` (any others written), `dropped` (what "
        "the\n"
        "format could not hold) and `findings`. Each finding has a stable `code`, a `severity` (`info`, `warning` or\n"
        "`error`), a `message`, a `count` and, where there is one, a `fix`. After a failure the object has `findings`\n"
        "alone, and the last of them is the error.\n\n"
        "## Every command");
    print_option_table(arena, sinew_stage_at(0), true);
    for (int i = 0; sinew_stage_at(i); i++)
        print_stage_section(arena, sinew_stage_at(i));
    for (int i = 0; front_at(i); i++)
        print_front_section(arena, front_at(i));
}
