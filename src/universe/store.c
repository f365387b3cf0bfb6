#include "universe/store.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

enum { MOST_VALUES = 10 };

static const char FIRST_SCHEMA[] =
    "BEGIN;"
    "CREATE TABLE server(public_key TEXT NOT NULL, secret_key TEXT NOT NULL);"
    "CREATE TABLE teams(id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE,"
    "  worlds REAL, agents REAL, disk REAL, cpu REAL, rate REAL);"
    "CREATE TABLE people(id INTEGER PRIMARY KEY, team INTEGER NOT NULL REFERENCES teams,"
    "  name TEXT NOT NULL, role INTEGER NOT NULL, key TEXT NOT NULL UNIQUE);"
    "CREATE TABLE worlds(id INTEGER PRIMARY KEY, team INTEGER NOT NULL REFERENCES teams,"
    "  name TEXT NOT NULL, revision INTEGER NOT NULL DEFAULT 1, tick INTEGER NOT NULL DEFAULT 0,"
    "  paused INTEGER NOT NULL DEFAULT 0, locked_by INTEGER, set_aside TEXT);"
    "CREATE TABLE files(id INTEGER PRIMARY KEY,"
    "  world INTEGER NOT NULL REFERENCES worlds ON DELETE CASCADE,"
    "  name TEXT NOT NULL, hash TEXT NOT NULL, size INTEGER NOT NULL);"
    "CREATE TABLE edits(id INTEGER PRIMARY KEY,"
    "  world INTEGER NOT NULL REFERENCES worlds ON DELETE CASCADE, edit BLOB NOT NULL);"
    "CREATE TABLE shares(world INTEGER NOT NULL REFERENCES worlds ON DELETE CASCADE,"
    "  team INTEGER NOT NULL REFERENCES teams, role INTEGER NOT NULL, PRIMARY KEY(world, team));"
    "PRAGMA user_version = 1;"
    "COMMIT;";

static const char ADD_TOKENS[] =
    "BEGIN;"
    "CREATE TABLE tokens(person INTEGER PRIMARY KEY REFERENCES people ON DELETE CASCADE,"
    "  hash TEXT NOT NULL);"
    "PRAGMA user_version = 2;"
    "COMMIT;";

static const char ADD_LINKS[] =
    "BEGIN;"
    "CREATE TABLE links(world INTEGER NOT NULL REFERENCES worlds ON DELETE CASCADE,"
    "  neighbour INTEGER NOT NULL REFERENCES worlds ON DELETE CASCADE,"
    "  side INTEGER NOT NULL, at REAL NOT NULL, PRIMARY KEY(world, side));"
    "PRAGMA user_version = 3;"
    "COMMIT;";

// Each takes the schema from the version that is its index to the next, wholly or not at all.
static const char *const UPGRADES[] = {FIRST_SCHEMA, ADD_TOKENS, ADD_LINKS};
enum { SCHEMA_VERSION = COUNT_OF(UPGRADES) };

struct Store {
    sqlite3 *database;
    int audit; // it also holds the folder's lock
    Worker *worker;
    atomic_int trouble; // an SQLite code
};

typedef struct {
    int64_t whole;
    double number;
    void *bytes;
    size_t size;
} Value;

typedef struct {
    const char *text, *types;
    Value values[MOST_VALUES];
} Statement;

struct Change {
    Job job;
    Store *store;
    size_t count, capacity;
    Statement *statements;
    char *audit;
    void (*done)(void *context, bool stored);
    void *context;
};

bool store_read(Store *store, const char *query, void (*row)(void *context, sqlite3_stmt *columns),
                void *context, Error *error) {
    sqlite3_stmt *columns = NULL;
    int status = sqlite3_prepare_v2(store->database, query, -1, &columns, NULL);
    while (columns && (status = sqlite3_step(columns)) == SQLITE_ROW)
        row(context, columns);
    sqlite3_finalize(columns);
    return status == SQLITE_DONE ||
           FAIL(error, ERROR_INPUT, "cannot read %s: %s",
                sqlite3_db_filename(store->database, "main"), sqlite3_errstr(status));
}

static void take_version(void *version, sqlite3_stmt *columns) {
    *(int *)version = sqlite3_column_int(columns, 0);
}

static bool run_sql(Store *store, const char *text) {
    return sqlite3_exec(store->database, text, NULL, NULL, NULL) == SQLITE_OK;
}

bool store_check_version(const char *path, int version, Error *error) {
    return (version >= 0 && version <= SCHEMA_VERSION) ||
           FAIL(error, ERROR_INPUT,
                "%s has schema %d, and this Ghostpool knows only %d; use a newer one", path,
                version, SCHEMA_VERSION);
}

static bool open_database(Store *store, const char *path, Error *error) {
    int private = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600); // it holds the server's key
    if (private >= 0)
        close(private);
    int version = 0;
    if (sqlite3_open(path, &store->database) == SQLITE_OK &&
        !store_read(store, "PRAGMA user_version", take_version, &version, error))
        return false;
    if (!store_check_version(path, version, error))
        return false;
    bool ready = run_sql(
        store, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
    while (ready && version < SCHEMA_VERSION)
        ready = run_sql(store, UPGRADES[version++]);
    return ready ||
           FAIL(error, ERROR_INPUT, "cannot use %s: %s", path, sqlite3_errmsg(store->database));
}

Store *store_open(const char *folder, Error *error) {
    if (!folder_make(folder, error))
        return NULL;
    Store *store = memory_new(1, sizeof *store);
    char *log = string_format("%s/audit.log", folder),
         *database = string_format("%s/universe.db", folder);
    store->audit = open(log, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    if (store->audit < 0)
        error_set(error, ERROR_INPUT, "cannot write %s: %s", log, strerror(errno));
    else if (flock(store->audit, LOCK_EX | LOCK_NB) != 0)
        error_set(error, ERROR_LINK,
                  "another server is using %s; stop it, or choose another folder", folder);
    else if (open_database(store, database, error))
        store->worker = worker_open();
    free(log);
    free(database);
    if (store->worker)
        return store;
    store_close(store);
    return NULL;
}

void store_close(Store *store) {
    if (!store)
        return;
    worker_close(store->worker);
    sqlite3_close(store->database);
    if (store->audit >= 0)
        close(store->audit);
    free(store);
}

Worker *store_worker(Store *store) {
    return store->worker;
}

const char *store_trouble(const Store *store) {
    int trouble = store->trouble;
    return trouble ? sqlite3_errstr(trouble) : NULL;
}

static bool run_statement(Store *store, const Statement *statement) {
    sqlite3_stmt *prepared = NULL;
    if (sqlite3_prepare_v2(store->database, statement->text, -1, &prepared, NULL) != SQLITE_OK)
        return false;
    for (int i = 0; statement->types[i]; i++) {
        const Value *value = &statement->values[i];
        if (statement->types[i] == 'i')
            sqlite3_bind_int64(prepared, i + 1, value->whole);
        else if (statement->types[i] == 'f')
            sqlite3_bind_double(prepared, i + 1, value->number);
        else if (statement->types[i] == 't')
            sqlite3_bind_text(prepared, i + 1, value->bytes, -1, SQLITE_STATIC);
        else
            sqlite3_bind_blob(prepared, i + 1, value->bytes, (int)value->size, SQLITE_STATIC);
    }
    sqlite3_step(prepared);
    return sqlite3_finalize(prepared) == SQLITE_OK;
}

static bool write_change(Job *job) {
    Change *change = (Change *)job;
    Store *store = change->store;
    bool written = run_sql(store, "BEGIN");
    for (size_t i = 0; written && i < change->count; i++)
        written = run_statement(store, &change->statements[i]);
    written = written && run_sql(store, "COMMIT");
    store->trouble = written ? 0 : sqlite3_errcode(store->database);
    if (!written)
        run_sql(store, "ROLLBACK");
    else if (change->audit)
        file_write_all(store->audit, change->audit, strlen(change->audit));
    return written;
}

static void finish_change(Job *job, bool worked) {
    Change *change = (Change *)job;
    if (change->done)
        change->done(change->context, worked);
    for (size_t i = 0; i < change->count; i++)
        for (size_t j = 0; j < MOST_VALUES; j++)
            free(change->statements[i].values[j].bytes);
    free(change->statements);
    free(change->audit);
    free(change);
}

Change *change_new(Store *store) {
    return memory_copy(&(Change){.job = {write_change, finish_change, NULL}, .store = store},
                       sizeof(Change));
}

void change_add(Change *change, const char *statement, const char *types, ...) {
    change->statements =
        memory_reserve(change->statements, &change->capacity, change->count + 1, sizeof(Statement));
    Statement *added = &change->statements[change->count++];
    *added = (Statement){.text = statement, .types = types};
    va_list values;
    va_start(values, types);
    for (Value *value = added->values; *types; types++, value++) {
        if (*types == 'i') {
            value->whole = va_arg(values, int64_t);
        } else if (*types == 'f') {
            value->number = va_arg(values, double);
        } else {
            const char *bytes = va_arg(values, const char *);
            value->size = *types == 'b' ? va_arg(values, size_t) : strlen(bytes) + 1;
            value->bytes = memory_copy(bytes, value->size);
        }
    }
    va_end(values);
}

static json_t *json_printable(const char *text) {
    char *plain = string_copy(text);
    text_make_printable(plain);
    json_t *string = json_string(plain);
    free(plain);
    return string;
}

void change_audit(Change *change, const char *who, const char *action, const char *target,
                  const char *detail) {
    char when[32];
    struct tm utc;
    strftime(when, sizeof when, "%FT%TZ", gmtime_r(&(time_t){time(NULL)}, &utc));
    json_t *entry =
        json_pack("{ss so ss so so}", "time", when, "who", json_printable(who), "action", action,
                  "target", json_printable(target), "detail", json_printable(detail));
    char *line = memory_checked(json_dumps(entry, 0));
    change->audit = string_format("%s\n", line);
    free(line);
    json_decref(entry);
}

void change_commit(Change *change, void (*done)(void *context, bool stored), void *context) {
    change->done = done;
    change->context = context;
    worker_add(change->store->worker, &change->job);
}
