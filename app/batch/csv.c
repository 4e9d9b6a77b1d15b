#include "batch/csv.h"

#include "base/text.h"

#include <csv.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF"; // without it, Excel takes the text for the local code page

typedef struct {
    arena_t *arena;
    rows_t rows;
    words_t row;
    int ending; // of the last row
} reader_t;

static bool is_formula(const char *cell)
{
    return *cell && strchr("=+-@\t\r", *cell);
}

static void take_cell(void *data, size_t size, void *user)
{
    reader_t *reader = user;
    const char *cell = size ? text_copy(reader->arena, data, size) : "";
    PUSH(reader->arena, reader->row, cell + (*cell == '\'' && is_formula(cell + 1)));
}

static void end_row(int ending, void *user)
{
    reader_t *reader = user;
    if (reader->row.count || ending != CSV_LF || reader->ending != CSV_CR)
        PUSH(reader->arena, reader->rows, reader->row);
    reader->row = (words_t){0};
    reader->ending = ending;
}

static void free_parser(void *parser)
{
    csv_free(parser);
}

rows_t csv_read(arena_t *arena, const char *path, bytes_t text, char delimiter)
{
    reader_t reader = {.arena = arena};
    struct csv_parser *parser = NEW(arena, struct csv_parser, 1);
    csv_init(parser, CSV_REPALL_NL);
    arena_adopt(arena, parser, free_parser);
    csv_set_delim(parser, (unsigned char)delimiter);
    text = bytes_after(text, bytes_match(text, 0, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
    if (csv_parse(parser, text.data, text.size, take_cell, end_row, &reader) != text.size ||
        csv_fini(parser, take_cell, end_row, &reader))
        fail(arena_context(arena), FAILURE_INPUT, "%s: row %d: %s; save it again as CSV", path, reader.rows.count + 1,
             csv_strerror(csv_error(parser)));
    return reader.rows;
}

void csv_add_row(buffer_t *text, const char *const *cells, int count)
{
    if (!text->size)
        buffer_text(text, BYTE_ORDER_MARK);
    for (int i = 0; i < count; i++) {
        const char *cell = text_valid(text->arena, cells[i] ? cells[i] : "");
        if (is_formula(cell))
            cell = arena_format(text->arena, "'%s", cell);
        if (cell[strcspn(cell, "\",; \t\r\n")]) {
            const size_t size = csv_write(NULL, 0, cell, strlen(cell));
            csv_write(buffer_extend(text, size), size, cell, strlen(cell));
        } else {
            buffer_text(text, cell);
        }
        buffer_text(text, i + 1 < count ? "," : "\r\n");
    }
}
