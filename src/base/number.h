// Numbers in text, the same in every locale.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

// Each reads from `begin`, no further than `end`, and returns where the number stops, or NULL if none starts there.
// "nan" and "inf" are numbers.
const char *number_parse_double(const char *begin, const char *end, double *value);
const char *number_parse_int(const char *begin, const char *end, int *value);

typedef struct {
    char text[32];
} number_text_t;

// The shortest text that reads back as the same value.
number_text_t number_from_double(double value);
number_text_t number_from_float(float value);

#ifdef __cplusplus
}
#endif
