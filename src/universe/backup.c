// The database is copied in one transaction, and then the uploads that the copy names. One of those
// may have been deleted since, with its world; it then starts over.
#include "universe/backup.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/memory.h"
#include "universe/store.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_TRIES = 5 };

typedef struct {
    const char *from, *to;
    size_t files;
    double bytes;
    Error *error;
    bool vanished; // the failure was a file that is no longer there
} Backup;

static bool fail_on(Backup *backup, const char *path) {
    backup->vanished = errno == ENOENT;
    return FAIL(backup->error, ERROR_INPUT, "cannot copy %s: %s", path, strerror(errno));
}

// A file that is growing is copied as far as it went.
static bool copy_contents(Backup *backup, int source, int target) {
    struct stat status;
    if (fstat(source, &status) != 0)
        return false;
    for (off_t done = 0; done < status.st_size;) {
        ssize_t sent = sendfile(target, source, &done, (size_t)(status.st_size - done));
        if (sent <= 0 && errno != EINTR)
            return sent == 0;
    }
    backup->files++;
    backup->bytes += (double)status.st_size;
    return fsync(target) == 0;
}

// `hash` is NULL for a file that is not needed, and so may be absent.
static bool copy_file(Backup *backup, const char *folder, const char *name, const char *hash) {
    char *from = string_format("%s/%s/%s", backup->from, folder, name),
         *within = string_format("%s/%s", backup->to, folder),
         *to = string_format("%s/%s", within, name), found[HASH_TEXT_SIZE];
    int source = open(from, O_RDONLY | O_CLOEXEC), target = -1;
    bool done = source < 0 ? (!hash && errno == ENOENT) || fail_on(backup, from)
                           : folder_make(within, backup->error);
    if (done && source >= 0) {
        target = open(to, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
        done = (target >= 0 && copy_contents(backup, source, target)) || fail_on(backup, from);
        folder_sync(within);
    }
    uint64_t size = 0;
    if (done && hash && (!hash_file(to, found, &size) || strcmp(found, hash) != 0))
        done = FAIL(backup->error, ERROR_INPUT, "%s is damaged: it does not have its hash", from);
    close(source);
    close(target);
    free(from);
    free(within);
    free(to);
    return done;
}

static bool copy_recordings(Backup *backup, const char *team) {
    char *folder = string_format("recordings/%s", team),
         *path = string_format("%s/%s", backup->from, folder);
    DIR *listing = opendir(path);
    bool done = listing || errno == ENOENT || fail_on(backup, path);
    for (struct dirent *entry; done && listing && (entry = readdir(listing));)
        done = entry->d_name[0] == '.' || copy_file(backup, folder, entry->d_name, NULL);
    if (listing)
        closedir(listing);
    free(folder);
    free(path);
    return done;
}

// A row is a team, and the hash of one of its uploads or NULL for its recordings.
static int copy_listed(void *context, int count, char **row, char **names) {
    (void)count, (void)names;
    if (!row[1])
        return !copy_recordings(context, row[0]);
    char *folder = string_format("assets/%s", row[0]);
    bool done = !hash_is_valid(row[1]) || copy_file(context, folder, row[1], row[1]);
    free(folder);
    return !done;
}

// A newer folder may have files that would be left out.
static int check_version(void *context, int count, char **row, char **names) {
    (void)count, (void)names;
    const Backup *backup = context;
    return !store_check_version(backup->from, (int)strtol(row[0], NULL, 10), backup->error);
}

static bool query(Backup *backup, const char *path, const char *text, sqlite3_callback take_row) {
    sqlite3 *database = NULL;
    int status = sqlite3_open_v2(path, &database, SQLITE_OPEN_READWRITE, NULL);
    sqlite3_busy_timeout(database, 10000);
    if (status == SQLITE_OK)
        status = sqlite3_exec(database, text, take_row, backup, NULL);
    if (status != SQLITE_OK && status != SQLITE_ABORT)
        error_set(backup->error, ERROR_INPUT, "cannot copy %s: %s", path, sqlite3_errmsg(database));
    sqlite3_close(database);
    return status == SQLITE_OK;
}

static bool copy_all(Backup *backup) {
    char *from = string_format("%s/universe.db", backup->from),
         *to = string_format("%s/universe.db", backup->to),
         *vacuum = memory_checked(sqlite3_mprintf("VACUUM INTO %Q", to));
    int file = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600); // it holds the server's key
    bool done = (file >= 0 || fail_on(backup, to)) &&
                query(backup, from, "PRAGMA user_version", check_version) &&
                query(backup, from, vacuum, NULL) && (fsync(file) == 0 || fail_on(backup, to)) &&
                query(backup, to,
                      "SELECT team, hash FROM files JOIN worlds ON world = worlds.id "
                      "UNION SELECT id, NULL FROM teams ORDER BY 2 DESC",
                      copy_listed) &&
                copy_file(backup, ".", "admin.key", NULL) &&
                copy_file(backup, ".", "audit.log", NULL);
    close(file);
    sqlite3_free(vacuum);
    free(from);
    free(to);
    return done;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *at) {
    (void)status, (void)kind, (void)at;
    return remove(path);
}

static bool try_once(Backup *backup, const char *copy) {
    char *draft = string_format("%s.partial-XXXXXX", copy);
    bool made = mkdtemp(draft);
    backup->to = draft;
    bool done = made
                    ? copy_all(backup)
                    : FAIL(backup->error, ERROR_INPUT, "cannot make %s: %s", copy, strerror(errno));
    done = done && (rename(draft, copy) == 0 || fail_on(backup, copy));
    int folder = done ? open(copy, O_RDONLY | O_CLOEXEC) : -1;
    if (folder >= 0) {
        syncfs(folder); // the names of its folders
        close(folder);
    }
    if (made && !done)
        nftw(draft, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    backup->to = NULL;
    free(draft);
    return done;
}

bool backup_state(const char *state, const char *copy, const Notifier *notifier, Error *error) {
    if (access(copy, F_OK) == 0)
        return FAIL(error, ERROR_INPUT, "%s already exists; choose another name", copy);
    char *name = string_copy(copy);
    for (size_t length = strlen(name); length > 1 && name[length - 1] == '/';)
        name[--length] = '\0';
    Backup backup = {.vanished = true};
    bool done = false;
    for (int i = 0; i < MOST_TRIES && !done && backup.vanished; i++) {
        backup = (Backup){state, .error = error};
        done = try_once(&backup, name);
    }
    if (done)
        notify(notifier, "copied the database and %zu files (%.1f MB) to %s", backup.files,
               backup.bytes / 1e6, name);
    free(name);
    return done;
}
