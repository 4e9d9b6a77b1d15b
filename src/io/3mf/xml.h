// XML as a stream of elements, over expat.
#pragma once

#include "base/buffer.h"
#include "io/reading.h"

typedef struct {
    const char *name;              // without its prefix
    const char *const *attributes; // names and values by turns
    int depth;                     // 0 for the root
} xml_element_t;

// Calls `visit`, which may fail, as each element opens. Failures begin with `label` and the line.
void xml_walk(reading_t *reading, const char *label, bytes_t bytes,
              void (*visit)(void *user, const xml_element_t *element), void *user);

// By its name without a prefix; or NULL.
const char *xml_attribute(const xml_element_t *element, const char *name);

// Appends text as the value of an attribute in double quotes.
void xml_add_escaped(buffer_t *out, const char *text);
