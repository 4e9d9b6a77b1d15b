// Finds what a misspelt word was meant to be.
#pragma once

#include "base/arena.h"

// Start one as `spelling_t spelling = {.word = word}`, and offer it every candidate.
typedef struct {
    const char *word;
    const char *best; // NULL while nothing is near enough
    int cost;
} spelling_t;

// Keeps the pointer. Case is ignored, and so is a candidate's prefix up to a colon.
void spelling_offer(spelling_t *spelling, const char *candidate);

// "did you mean 'x'?", or `otherwise`.
const char *spelling_advice(arena_t *arena, const spelling_t *spelling, const char *otherwise);
