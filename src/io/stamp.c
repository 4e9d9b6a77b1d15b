#include "io/stamp.h"

#include "base/number.h"

static const char START[] = "Sinew unit=";
static const double LEAST_UNIT = 1e-9, GREATEST_UNIT = 1e6; // metres

const char *stamp_text(const writing_t *writing)
{
    return arena_format(writing->arena, "%s%s up=%s", START, number_from_double(writing->options.unit).text,
                        writing->options.axes == AXES_Z_UP ? "Z" : "Y");
}

bool stamp_find(bytes_t header, double *unit, axes_t *axes)
{
    const char *text = (const char *)header.data;
    for (size_t at = 0; at < header.size; at++) {
        if (!bytes_match(header, at, START))
            continue;
        double stated;
        const char *end = number_parse_double(text + at + strlen(START), text + header.size, &stated);
        if (!end || !(stated >= LEAST_UNIT && stated <= GREATEST_UNIT))
            return false;
        *unit = stated;
        *axes = bytes_match(header, (size_t)(end - text), " up=Z") ? AXES_Z_UP : AXES_Y_UP;
        return true;
    }
    return false;
}
