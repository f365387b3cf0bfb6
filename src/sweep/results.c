#include "sweep/results.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "sweep/inputs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { KEY_LENGTH = 24 };

static char *result_path(const Sweep *sweep, size_t run) {
    char key[HASH_TEXT_SIZE];
    memcpy(key, sweep->id, sizeof key);
    for (size_t axis = 0; axis <= sweep->design.count; axis++) {
        char *chained =
            string_format("%s %s", key, design_value(&sweep->design, axis, run)->setting);
        hash_text(chained, key);
        free(chained);
    }
    return string_format("%s/runs/%.*s.json", sweep->folder, KEY_LENGTH, key);
}

bool results_write_json(const char *path, json_t *value, Error *error) {
    char *text = memory_checked(json_dumps(value, JSON_REAL_PRECISION(10)));
    bool written = file_replace(path, text, strlen(text), 0666, error);
    free(text);
    json_decref(value);
    return written;
}

static bool holds_only_other_things(const char *folder) {
    DIR *listing = opendir(folder);
    bool ours = false, others = false;
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        ours |=
            strcmp(entry->d_name, "sweep.lock") == 0 || strcmp(entry->d_name, "sweep.json") == 0;
        others |= entry->d_name[0] != '.';
    }
    if (listing)
        closedir(listing);
    return others && !ours;
}

int results_lock(const Sweep *sweep, Error *error) {
    if (holds_only_other_things(sweep->folder)) {
        error_set(error, ERROR_INPUT, "%s holds files and no sweep; give --out a new folder",
                  sweep->folder);
        return -1;
    }
    if (!folder_make(sweep->folder, error))
        return -1;
    char *path = string_format("%s/sweep.lock", sweep->folder);
    int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0) {
        error_set(error, ERROR_INPUT, "cannot write %s: %s", path, strerror(errno));
    } else if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        // Any other failure is a cluster's file system that has no locks.
        error_set(error, ERROR_INPUT, "another sweep is using %s; wait for it, or change --out",
                  sweep->folder);
        close(lock);
        lock = -1;
    }
    free(path);
    return lock;
}

static void remove_results(const char *runs) {
    DIR *listing = opendir(runs);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (strspn(entry->d_name, "0123456789abcdef") == KEY_LENGTH)
            unlinkat(dirfd(listing), entry->d_name, 0);
    if (listing)
        closedir(listing);
}

// Adds to `inputs` those that only earlier runs used.
static bool adopt(Sweep *sweep, const char *path, json_t *inputs, Error *error) {
    json_t *stored = json_load_file(path, 0, NULL), *earlier = NULL, *value = NULL;
    int format = 0;
    const char *id = "", *name = NULL;
    bool fits =
        (json_unpack(stored, "{sissso}", "format", &format, "id", &id, "inputs", &earlier) == 0 &&
         format == SWEEP_FORMAT && hash_is_valid(id)) ||
        FAIL(error, ERROR_INPUT,
             "%s is damaged, or from a newer ghostpool; change --out, or start afresh with "
             "--overwrite",
             path);
    json_object_foreach(earlier, name, value) {
        const json_t *now = json_object_get(inputs, name);
        if (fits && now && !json_equal(now, value))
            fits = FAIL(error, ERROR_INPUT,
                        "%s has changed since the results in %s were made; change --out, or "
                        "discard them with --overwrite",
                        name, sweep->folder);
    }
    json_object_update_missing(inputs, earlier);
    snprintf(sweep->id, sizeof sweep->id, "%s", id);
    json_decref(stored);
    return fits;
}

static void take_stored(Sweep *sweep, size_t run, bool errors_too) {
    char *path = result_path(sweep, run);
    json_t *result = json_load_file(path, 0, NULL);
    if (json_object_get(result, "error") && !errors_too)
        unlink(path);
    else if (json_integer_value(json_object_get(result, "format")) == SWEEP_FORMAT)
        sweep_take(sweep, run, result);
    json_decref(result);
    free(path);
}

bool results_open(Sweep *sweep, json_t *inputs, bool afresh, Error *error) {
    char *path = string_format("%s/sweep.json", sweep->folder);
    char *runs = string_format("%s/runs", sweep->folder);
    bool opened = true;
    if (!afresh && access(path, F_OK) == 0) {
        opened = adopt(sweep, path, inputs, error);
    } else {
        // With a new id, a straggler of the old sweep cannot add to this one.
        unsigned char id[HASH_TEXT_SIZE / 2];
        randombytes_buf(id, sizeof id);
        sodium_bin2hex(sweep->id, sizeof sweep->id, id, sizeof id);
        if (afresh)
            remove_results(runs);
    }
    opened =
        opened && folder_make(runs, error) &&
        results_write_json(
            path, json_pack("{sisssO}", "format", SWEEP_FORMAT, "id", sweep->id, "inputs", inputs),
            error);
    size_t count = design_run_count(&sweep->design);
    for (size_t run = 0; opened && run < count; run++)
        take_stored(sweep, run, false);
    sweep->kept = count - sweep->tally[RUN_WAITING];
    free(runs);
    free(path);
    return opened;
}

void results_gather(Sweep *sweep, const size_t *runs, size_t count) {
    // Opening the folder makes NFS forget the names that it did not find there before.
    char *folder = string_format("%s/runs", sweep->folder);
    folder_sync(folder);
    free(folder);
    for (size_t i = 0; i < count; i++)
        if (sweep->rows[runs[i]].state == RUN_WAITING)
            take_stored(sweep, runs[i], true);
}

bool results_put(Sweep *sweep, size_t run, json_t *result, Error *error) {
    json_t *settings = json_array();
    for (size_t axis = 0; axis <= sweep->design.count; axis++)
        json_array_append_new(settings,
                              json_string(design_value(&sweep->design, axis, run)->setting));
    json_object_set_new(result, "format", json_integer(SWEEP_FORMAT));
    json_object_set_new(result, "settings", settings);
    sweep_take(sweep, run, result);
    char *path = result_path(sweep, run);
    bool stored = results_write_json(path, result, error);
    free(path);
    return stored;
}

bool results_put_error(Sweep *sweep, size_t run, const char *why, Error *error) {
    char *printable = string_copy(why);
    text_make_printable(printable);
    json_t *result = json_pack("{ss}", "error", printable);
    free(printable);
    return results_put(sweep, run, result, error);
}
