#include "queue/database.h"

#include <sqlite3.h>
#include <stdarg.h>

enum { PATIENCE_MS = 30000 };

struct database {
    sqlite3 *handle;
    context_t *context;
    const char *path;
};

struct statement {
    sqlite3_stmt *handle;
    database_t *database;
};

static void require(const database_t *database, int code)
{
    if (code != SQLITE_OK)
        fail(database->context, FAILURE_SYSTEM,
             "%s: the queue cannot be used: %s; make room on its disk, or name another with --queue", database->path,
             sqlite3_errstr(code));
}

static void close_database(void *handle)
{
    sqlite3_close_v2(handle);
}

static database_t *connect_to(arena_t *arena, const char *path)
{
    database_t *database = NEW(arena, database_t, 1);
    *database = (database_t){.context = arena_context(arena), .path = arena_format(arena, "%s", path)};
    const int code = sqlite3_open(path, &database->handle);
    arena_adopt(arena, database->handle, close_database);
    require(database, code);
    return database;
}

database_t *database_open(arena_t *arena, const char *path)
{
    database_t *database = connect_to(arena, path);
    // SQLite does not wait for others who are switching a new file to its write-ahead log.
    int code = SQLITE_BUSY;
    for (int waited = 0; code == SQLITE_BUSY && waited < PATIENCE_MS; waited += code ? sqlite3_sleep(5) : 0)
        code = sqlite3_exec(database->handle, "PRAGMA journal_mode = WAL", NULL, NULL, NULL);
    require(database, code);
    sqlite3_busy_timeout(database->handle, PATIENCE_MS);
    database_run(database, "PRAGMA synchronous = NORMAL");
    return database;
}

void database_run(database_t *database, const char *sql)
{
    require(database, sqlite3_exec(database->handle, sql, NULL, NULL, NULL));
}

void database_roll_back(database_t *database)
{
    sqlite3_exec(database->handle, "ROLLBACK", NULL, NULL, NULL);
}

static void close_statement(void *handle)
{
    sqlite3_finalize(handle);
}

statement_t *database_query(arena_t *arena, database_t *database, const char *sql, const char *types, ...)
{
    statement_t *statement = NEW(arena, statement_t, 1);
    statement->database = database;
    require(database, sqlite3_prepare_v2(database->handle, sql, -1, &statement->handle, NULL));
    arena_adopt(arena, statement->handle, close_statement);
    int code = SQLITE_OK;
    va_list values;
    va_start(values, types);
    for (int i = 0; types[i] && code == SQLITE_OK; i++) {
        if (types[i] == 'i')
            code = sqlite3_bind_int64(statement->handle, i + 1, va_arg(values, int64_t));
        else if (types[i] == 'd')
            code = sqlite3_bind_double(statement->handle, i + 1, va_arg(values, double));
        else // NOLINTNEXTLINE(performance-no-int-to-ptr): SQLite's own constant
            code = sqlite3_bind_text(statement->handle, i + 1, va_arg(values, const char *), -1, SQLITE_TRANSIENT);
    }
    va_end(values);
    require(database, code);
    return statement;
}

bool statement_next(statement_t *statement)
{
    const int code = sqlite3_step(statement->handle);
    if (code != SQLITE_ROW && code != SQLITE_DONE)
        require(statement->database, code);
    return code == SQLITE_ROW;
}

int statement_finish(statement_t *statement)
{
    while (statement_next(statement))
        continue;
    return sqlite3_changes(statement->database->handle);
}

int64_t statement_int(const statement_t *statement, int column)
{
    return sqlite3_column_int64(statement->handle, column);
}

double statement_double(const statement_t *statement, int column)
{
    return sqlite3_column_double(statement->handle, column);
}

const char *statement_text(arena_t *arena, const statement_t *statement, int column)
{
    const unsigned char *text = sqlite3_column_text(statement->handle, column);
    return text ? arena_format(arena, "%s", text) : NULL;
}

bool database_lock(arena_t *arena, const char *path)
{
    arena_t *holder = arena_open(arena);
    const database_t *database = connect_to(holder, path);
    const int code = sqlite3_exec(database->handle, "PRAGMA journal_mode = OFF; BEGIN IMMEDIATE", NULL, NULL, NULL);
    if (code == SQLITE_BUSY)
        arena_close(holder);
    else
        require(database, code);
    return code == SQLITE_OK;
}
