// One self-contained HTML page: its style sheet and pictures are inside it, and it may load and run nothing.
//
//   buffer_t page = {.arena = arena};
//   page_begin(&page, name);
//   page_write(&page, "<h1>%s</h1><p>%d triangles</p>", name, count);
//   const bytes_t html = page_end(&page);
//
// data/page/style.css has the classes.
#pragma once

#include "base/buffer.h"

void page_begin(buffer_t *page, const char *title);
bytes_t page_end(buffer_t *page);

// The markup is ours. Each %s is anyone's text, or NULL, and stays text in an element or a quoted attribute. The only
// other conversions are %d and %%.
void page_write(buffer_t *page, const char *markup, ...) PRINTF_LIKE(2, 3);

// An <img> that holds the picture.
void page_image(buffer_t *page, bytes_t encoded, const char *media_type, const char *description);

typedef enum { TONE_PLAIN, TONE_GOOD, TONE_FAIR, TONE_POOR, TONE_BAD } tone_t;

// A word on a coloured ground, such as a status.
void page_badge(buffer_t *page, tone_t tone, const char *word);
const char *tone_class(tone_t tone);
