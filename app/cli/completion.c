#include "completion.h"

#include "arguments.h"
#include "base/buffer.h"
#include "base/text.h"

#include <stdio.h>

typedef struct {
    const sinew_stage_info *info;
    option_list_t options; // each name once
} command_t;
typedef LIST(command_t) commands_t;

static command_t command_of(arena_t *arena, const front_t *front, const sinew_stage_info *info)
{
    const option_list_t all = options_of_command(arena, front, info);
    command_t command = {.info = info};
    for (int i = 0; i < all.count; i++) {
        int first = 0;
        while (!text_equal(all.items[first]->name, all.items[i]->name))
            first++;
        if (first == i)
            PUSH(arena, command.options, all.items[i]);
    }
    return command;
}

static const char *choices_of(arena_t *arena, const sinew_option_info *option)
{
    buffer_t words = {.arena = arena};
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        buffer_format(&words, "%s%s", words.size ? " " : "", *choice);
    return buffer_string(&words);
}

// The first sentence, without what a shell would take for its own.
static const char *gist_of(arena_t *arena, const char *help)
{
    const char *stop = strstr(help, ". ");
    buffer_t gist = {.arena = arena};
    for (const char *at = help; *at && at != stop && strcmp(at, ".") != 0; at++)
        if (!strchr("\"\\$`[]:", *at))
            buffer_char(&gist, *at);
    return buffer_string(&gist);
}

static void print_bash(arena_t *arena, commands_t commands)
{
    printf("_sinew() {\n    local word=${COMP_WORDS[COMP_CWORD]} offered=\n    case $COMP_CWORD:$word in\n    1:*) "
           "offered='");
    for (int c = 0; c < commands.count; c++)
        printf("%s ", commands.items[c].info->name);
    puts("--help --version' ;;\n    *:-*) case ${COMP_WORDS[1]} in");
    for (const command_t *command = commands.items; command < commands.items + commands.count; command++) {
        printf("        %s) offered='", command->info->name);
        for (int i = 0; i < command->options.count; i++)
            printf("--%s ", command->options.items[i]->name);
        puts("' ;;");
    }
    puts("        esac ;;\n    *) case ${COMP_WORDS[1]}${COMP_WORDS[COMP_CWORD - 1]} in");
    for (const command_t *command = commands.items; command < commands.items + commands.count; command++)
        for (int i = 0; i < command->options.count; i++)
            if (command->options.items[i]->choices)
                printf("        %s--%s) offered='%s' ;;\n", command->info->name, command->options.items[i]->name,
                       choices_of(arena, command->options.items[i]));
    puts("        esac ;;\n    esac\n    COMPREPLY=($(compgen -W \"$offered\" -- \"$word\"))\n}\n"
         "complete -o default -F _sinew sinew");
}

static const char *zsh_value(arena_t *arena, const sinew_option_info *option)
{
    if (!option->value)
        return "";
    if (option->choices && option->type == SINEW_OPTION_FILE)
        return arena_format(arena, ":value:{compadd %s; _files}", choices_of(arena, option));
    if (option->choices)
        return arena_format(arena, ":value:(%s)", choices_of(arena, option));
    return option->type >= SINEW_OPTION_FOLDER && option->type <= SINEW_OPTION_OUTPUT ? ":file:_files" : ":value: ";
}

static void print_zsh(arena_t *arena, commands_t commands)
{
    puts("#compdef sinew\nif ((CURRENT == 2)); then\n    local -a known=(");
    for (int c = 0; c < commands.count; c++)
        printf("        \"%s:%s\"\n", commands.items[c].info->name, gist_of(arena, commands.items[c].info->summary));
    puts("    )\n    _describe command known\n    return\nfi\nshift words\n((CURRENT--))\ncase $words[1] in");
    for (const command_t *command = commands.items; command < commands.items + commands.count; command++) {
        printf("%s) _arguments \\\n", command->info->name);
        for (int i = 0; i < command->options.count; i++) {
            const sinew_option_info *option = command->options.items[i];
            printf("    \"%s--%s[%s]%s\" \\\n", option->repeats ? "*" : "", option->name, gist_of(arena, option->help),
                   zsh_value(arena, option));
        }
        puts("    '*:file:_files' ;;");
    }
    puts("esac");
}

static void print_fish(arena_t *arena, commands_t commands)
{
    for (const command_t *command = commands.items; command < commands.items + commands.count; command++) {
        const char *name = command->info->name;
        printf("complete -c sinew -n __fish_use_subcommand -f -a %s -d \"%s\"\n", name,
               gist_of(arena, command->info->summary));
        for (int i = 0; i < command->options.count; i++) {
            const sinew_option_info *option = command->options.items[i];
            printf("complete -c sinew -n '__fish_seen_subcommand_from %s' -l %s%s -d \"%s\"", name, option->name,
                   option->type == SINEW_OPTION_CHOICE ? " -x"
                   : option->value                     ? " -r"
                                                       : "",
                   gist_of(arena, option->help));
            puts(option->choices ? arena_format(arena, " -a '%s'", choices_of(arena, option)) : "");
        }
    }
}

void print_completion(arena_t *arena, const char *shell)
{
    static const char *const SHELLS[] = {"bash", "zsh", "fish"};
    static void (*const PRINTERS[])(arena_t *, commands_t) = {print_bash, print_zsh, print_fish};
    const int chosen = text_index(shell, SHELLS, COUNT_OF(SHELLS));
    if (chosen < 0)
        fail(arena_context(arena), FAILURE_USAGE, "--completion takes bash, zsh or fish");
    commands_t commands = {0};
    for (int i = 0; sinew_stage_at(i); i++)
        PUSH(arena, commands, command_of(arena, NULL, sinew_stage_at(i)));
    for (int i = 0; front_at(i); i++)
        PUSH(arena, commands, command_of(arena, front_at(i), &front_at(i)->info));
    PRINTERS[chosen](arena, commands);
}
