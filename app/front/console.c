#include "front/console.h"

#include "base/terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BAR_WIDTH = 24 };
enum { RED = 31, GREEN = 32, YELLOW = 33, CYAN = 36 };

console_t console_open(void)
{
    const char *kind = getenv("TERM"), *no_colour = getenv("NO_COLOR");
    const bool terminal = stderr_is_terminal() && !(kind && strcmp(kind, "dumb") == 0);
    return (console_t){.terminal = terminal, .colour = terminal && !(no_colour && no_colour[0])};
}

void console_progress(void *user, const char *step, double fraction)
{
    console_t *console = user;
    const int percent = (int)(100 * fraction);
    if (!(console->terminal || console->lines) || (percent <= console->percent && strcmp(step, console->step) == 0))
        return;
    console->percent = percent > console->percent ? percent : console->percent;
    (void)snprintf(console->step, sizeof console->step, "%s", step);
    if (console->lines) {
        (void)fprintf(stderr, PROGRESS_MARK "%d %s\n", console->percent, console->step);
        return;
    }
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = 100 * i < console->percent * BAR_WIDTH ? '#' : '-';
    (void)fprintf(stderr, "\r[%s] %3d%% %s\033[K", bar, console->percent, console->step);
    console->bar_shown = true;
}

// Names come from strangers' files, so control characters are not passed on to the terminal.
static int harmless(char letter)
{
    return (unsigned char)letter < ' ' || letter == '\x7f' ? '?' : letter;
}

static void print_plain(const char *text)
{
    for (; *text; text++)
        (void)fputc(harmless(*text), stderr);
}

static void clear_bar(console_t *console)
{
    if (console->bar_shown)
        (void)fputs("\r\033[K", stderr);
    console->bar_shown = false;
}

void console_text(console_t *console, const char *text)
{
    clear_bar(console);
    for (; *text; text++)
        (void)putchar(*text == '\n' ? *text : harmless(*text));
    (void)fflush(stdout);
}

static void print_labelled(console_t *console, int colour, const char *label, const char *text)
{
    clear_bar(console);
    if (console->colour)
        (void)fprintf(stderr, "\033[1;%dm%s:\033[0m ", colour, label);
    else
        (void)fprintf(stderr, "%s: ", label);
    print_plain(text);
}

void console_finding(console_t *console, finding_t finding)
{
    static const struct {
        const char *label;
        int colour;
    } looks[] = {
        [SEVERITY_INFO] = {"note", CYAN}, [SEVERITY_WARNING] = {"warning", YELLOW}, [SEVERITY_ERROR] = {"error", RED}};
    print_labelled(console, looks[finding.severity].colour, looks[finding.severity].label, finding.message);
    if (finding.count > 1)
        (void)fprintf(stderr, " (%d times)", finding.count);
    if (finding.fix) {
        (void)fputs("\n  fix: ", stderr);
        print_plain(finding.fix);
    }
    (void)fputc('\n', stderr);
}

void console_done(console_t *console, const char *output, const char *summary, bool in_full)
{
    print_labelled(console, in_full ? GREEN : YELLOW, output ? "wrote" : "done", output ? output : "");
    (void)fputs(output ? " (" : "", stderr);
    print_plain(summary);
    (void)fputs(output ? ")\n" : "\n", stderr);
}

void console_error(console_t *console, const char *message)
{
    print_labelled(console, RED, "error", message);
    (void)fputc('\n', stderr);
}

void console_hold(void)
{
    (void)fputs("Press Enter to close this window.", stderr);
    (void)getchar();
}
