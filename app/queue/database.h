// SQLite, with its failures turned into ours. A database or statement closes with its arena.
#pragma once

#include "base/arena.h"

#include <stdint.h>

typedef struct database database_t;
typedef struct statement statement_t;

database_t *database_open(arena_t *arena, const char *path);

// Statements that take no values.
void database_run(database_t *database, const char *sql);

// Undoes an open transaction, and cannot fail.
void database_roll_back(database_t *database);

// Each ? takes the next value, whose type is the next of `types`: i for int64_t, d for double, s for text or NULL.
statement_t *database_query(arena_t *arena, database_t *database, const char *sql, const char *types, ...);

// Steps to the next row. False after the last.
bool statement_next(statement_t *statement);

// Runs it to its end, and returns how many rows it changed.
int statement_finish(statement_t *statement);

int64_t statement_int(const statement_t *statement, int column);
double statement_double(const statement_t *statement, int column);
const char *statement_text(arena_t *arena, const statement_t *statement, int column); // NULL for null

// Locks a file of its own until the arena closes, as the system does even for a process that is killed. Returns false
// if someone holds it.
bool database_lock(arena_t *arena, const char *path);
