// Tests that need an arena, a folder, or random numbers.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"
#include "math/mat4.h"

#include <criterion/criterion.h>

// A test whose body has `arena`, and which fails with the message if the library does.
#define TRIAL(suite, name)                                                                                             \
    static void suite##_##name##_body(arena_t *arena);                                                                 \
    Test(suite, name)                                                                                                  \
    {                                                                                                                  \
        trial_run(suite##_##name##_body);                                                                              \
    }                                                                                                                  \
    static void suite##_##name##_body(arena_t *arena)

#define EXPECT_PART(text, part) cr_expect(strstr(text, part), "\"%s\" is not in: %s", part, text)
#define EXPECT_NO_PART(text, part) cr_expect(!strstr(text, part), "\"%s\" is in: %s", part, text)
#define EXPECT_NEAR(a, b, tolerance) cr_expect(v3_distance(a, b) <= (tolerance), "off by %g", v3_distance(a, b))

void trial_run(void (*body)(arena_t *arena));

// The message with which `body` fails, or "".
const char *trial_failure(arena_t *arena, void (*body)(void *argument), void *argument);

// A new folder, which goes with the arena.
const char *trial_folder(arena_t *arena);

// Makes the folder that `name` lies in, if need be, and returns the file's path.
const char *trial_file(arena_t *arena, const char *folder, const char *name, bytes_t bytes);

// From -1 to 1, the same for a seed on every system.
float trial_random(uint32_t *seed);
int trial_below(uint32_t *seed, int count);
vec3 trial_point(uint32_t *seed);
quat trial_rotation(uint32_t *seed);

// Scaled unevenly, and mirrored half the time.
transform_t trial_transform(uint32_t *seed);
