#include "wording.h"

#include "base/text.h"

enum { FEW_LENDERS = 4 };

const char *option_form(arena_t *arena, const sinew_option_info *option)
{
    const char letter = program_option_letter(option);
    const char *value = option->value ? arena_format(arena, " %s%s", option->value, option->list ? "..." : "") : "";
    return arena_format(arena, "%s--%s%s", letter ? arena_format(arena, "-%c, ", letter) : "", option->name, value);
}

const char *option_meaning(arena_t *arena, const sinew_option_info *option)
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

void print_options(arena_t *arena, const sinew_stage_info *stage, bool common, option_printer_t *print)
{
    for (int i = 0; common && program_option(i); i++)
        print(arena, program_option(i));
    for (int i = 0; sinew_stage_option(stage, i); i++)
        if (sinew_stage_option(stage, i)->common == common)
            print(arena, sinew_stage_option(stage, i));
}

const char *lenders_line(arena_t *arena, const sinew_stage_info *stage, const char *quote)
{
    const char *line = "";
    if (sinew_stage_lender(stage, FEW_LENDERS))
        return "\nIt also takes the options of the commands that it runs.\n";
    for (int i = 0; sinew_stage_lender(stage, i); i++)
        line = arena_format(arena, "%s%s %ssinew %s%s", line, i ? " and of" : "It also takes the options of", quote,
                            sinew_stage_lender(stage, i)->name, quote);
    return *line ? arena_format(arena, "\n%s.\n", line) : line;
}

const char *stage_operands(const sinew_stage_info *stage)
{
    if (text_equal(stage->name, "run"))
        return "RECIPE [-o OUT]";
    return stage_writes(stage) ? "MODEL [-o OUT]" : "MODEL";
}

const char *exit_meaning(int code)
{
    static const char *const MEANINGS[] = {"Done, perhaps with findings.",
                                           "It could not be done, or was cancelled. No result is written.",
                                           "Wrong usage.", "Done, but the result is not what was required."};
    return code < COUNT_OF(MEANINGS) ? MEANINGS[code] : NULL;
}
