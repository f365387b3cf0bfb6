// The state folder's database and audit log. Changes are written in order by a worker. One that the
// disk refuses is tried again until it goes in, so the disk never disagrees with what was answered.
#ifndef GHOSTPOOL_UNIVERSE_STORE_H
#define GHOSTPOOL_UNIVERSE_STORE_H

#include "base/error.h"
#include "base/worker.h"

#include <sqlite3.h>
#include <stdint.h>

typedef struct Store Store;

// Locks the folder against a second server (ERROR_LINK), and makes or upgrades the tables. A
// damaged or newer database is an ERROR_INPUT.
Store *store_open(const char *folder, Error *error);
void store_close(Store *store);

// Whether a database with this user_version can be read. Fails with ERROR_INPUT.
bool store_check_version(const char *path, int version, Error *error);

// Calls `row` for each row. Only for the start, before any change.
bool store_read(Store *store, const char *query, void (*row)(void *context, sqlite3_stmt *columns),
                void *context, Error *error);

Worker *store_worker(Store *store);
// NULL, or why changes are being held up.
const char *store_trouble(const Store *store);

// Statements that go in together or not at all.
typedef struct Change Change;

Change *change_new(Store *store);

// `types` has a letter for each value: i int64_t, f double, t text, b bytes and then their size_t.
// The statement is a literal; the values are copied.
void change_add(Change *change, const char *statement, const char *types, ...);

// Adds a line to the audit log. Any text may be "".
void change_audit(Change *change, const char *who, const char *action, const char *target,
                  const char *detail);

// `done`, which may be NULL, is called on the loop with whether the change is on the disk.
void change_commit(Change *change, void (*done)(void *context, bool stored), void *context);

#endif
