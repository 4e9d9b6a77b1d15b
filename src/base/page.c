#include "base/page.h"

#include "base/builtin.h"
#include "base/text.h"

#include <assert.h>
#include <stdarg.h>

static void add_escaped(buffer_t *page, const char *text)
{
    for (const char *letter = text ? text_valid(page->arena, text) : ""; *letter; letter++)
        if (strchr("&<>\"'", *letter))
            buffer_format(page, "&#%d;", *letter);
        else
            buffer_char(page, *letter);
}

void page_write(buffer_t *page, const char *markup, ...)
{
    va_list arguments;
    va_start(arguments, markup);
    for (const char *at = markup; *at; at++) {
        if (*at != '%' || *++at == '%') {
            buffer_char(page, *at);
        } else if (*at == 'd') {
            buffer_int(page, va_arg(arguments, int));
        } else {
            assert(*at == 's');
            add_escaped(page, va_arg(arguments, const char *));
        }
    }
    va_end(arguments);
}

void page_begin(buffer_t *page, const char *title)
{
    page_write(page,
               "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
               "<meta http-equiv=\"Content-Security-Policy\" "
               "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
               "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
               "<title>%s</title>\n<style>\n",
               title);
    const bytes_t style = builtin_file("page/style.css");
    buffer_add(page, style.data, style.size);
    buffer_text(page, "</style>\n</head>\n<body>\n<main>\n");
}

bytes_t page_end(buffer_t *page)
{
    buffer_text(page, "</main>\n</body>\n</html>\n");
    return buffer_bytes(page);
}

void page_image(buffer_t *page, bytes_t encoded, const char *media_type, const char *description)
{
    page_write(page, "<img alt=\"%s\" src=\"data:%s;base64,", description, media_type);
    buffer_base64(page, encoded);
    buffer_text(page, "\">");
}

const char *tone_class(tone_t tone)
{
    static const char *const CLASSES[] = {"plain", "good", "fair", "poor", "bad"};
    return CLASSES[tone];
}

void page_badge(buffer_t *page, tone_t tone, const char *word)
{
    page_write(page, "<span class=\"badge %s\">%s</span>", tone_class(tone), word);
}
