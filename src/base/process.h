// Other programs. A command line has the program first, which is looked for on the PATH, and ends with NULL. No shell
// reads it. A program's input is empty.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

enum { PROCESS_SIGNALLED = 128 }; // an exit code above it is this and the signal that ended the program

typedef struct processes processes_t; // those that are waited for together
typedef struct process process_t;

processes_t *processes_open(arena_t *arena);

// Fails if it cannot be started. A NULL folder is ours. The arena lies under that of `processes`, and closing it kills
// the program.
process_t *process_start(arena_t *arena, processes_t *processes, const char *const *arguments, const char *folder);

// Returns when one has ended or said something, or after this long.
void processes_wait(processes_t *processes, int milliseconds);

void process_kill(process_t *process);
bool process_ended(const process_t *process);
int process_code(const process_t *process);

// What it has printed so far, of which the last 64 MiB are kept. Good until the next wait.
bytes_t process_output(const process_t *process);
bytes_t process_errors(const process_t *process);

// Starts it and waits for it. Fails if the call is cancelled.
process_t *process_run(arena_t *arena, const char *const *arguments, const char *folder);

// Starts a program that outlives us, and prints to nowhere.
void process_detach(arena_t *arena, const char *const *arguments);

// The path of the running program.
const char *process_self(arena_t *arena);

int core_count(void);
