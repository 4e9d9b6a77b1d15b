#include "sweep/line.h"

#include "base/text.h"

static void destroy_options(void *invocation)
{
    sinew_options_destroy(((invocation_t *)invocation)->options);
}

const invocation_t *line_read(arena_t *arena, const char *line)
{
    LIST(char *) words = {0};
    PUSH(arena, words, "sinew");
    for (const char *at = line; *(at += strspn(at, " \n")); at += strcspn(at, " \n"))
        PUSH(arena, words, text_copy(arena, at, strcspn(at, " \n")));
    invocation_t *invocation = NEW(arena, invocation_t, 1);
    arena_adopt(arena, invocation, destroy_options);
    read_arguments(arena, words.count, words.items, invocation);
    return invocation;
}
