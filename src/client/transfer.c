#include "client/transfer.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PART_SIZE = 128 << 10, BAR_WIDTH = 30 };
static const double PATIENCE = 60;

typedef struct {
    const char *verb;
    uint64_t total, done;
    double shown; // when
    bool on_screen;
} Progress;

static void show_progress(Progress *progress, uint64_t in_this_file) {
    bool terminal = isatty(STDERR_FILENO);
    uint64_t done = progress->done + in_this_file;
    if (progress->total <= PART_SIZE ||
        (clock_now() < progress->shown + (terminal ? 0.1 : 2) && done < progress->total))
        return;
    int filled = (int)(BAR_WIDTH * done / progress->total);
    fprintf(stderr, "%s%s [%-*.*s] %.1f of %.1f MB%s", terminal ? "\r" : "", progress->verb,
            BAR_WIDTH, filled, "##############################", (double)done / 1e6,
            (double)progress->total / 1e6, terminal ? "" : "\n");
    progress->on_screen = terminal;
    progress->shown = clock_now();
}

static void end_progress(const Progress *progress) {
    if (progress->on_screen)
        fputc('\n', stderr);
}

static Gpool__File *list_file(FileList *list, const char *name, const char *hash, uint64_t size) {
    Gpool__File file = GPOOL__FILE__INIT;
    file.name = string_copy(name);
    file.hash = string_copy(hash);
    file.size = size;
    return list->files[list->count++] = memory_copy(&file, sizeof file);
}

void file_list_clear(FileList *list) {
    for (size_t i = 0; i < list->count; i++)
        gpool__file__free_unpacked(list->files[i], NULL);
    free(list->files);
    *list = (FileList){0};
}

static bool put_file(Connection *connection, const char *path, const Gpool__File *file,
                     Progress *progress, Error *error) {
    static uint8_t bytes[PART_SIZE];
    Gpool__AssetPart part = GPOOL__ASSET_PART__INIT;
    part.hash = file->hash;
    part.size = file->size;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    const Gpool__Reply *reply = NULL;
    while ((reply =
                connection_call(connection, ASK(NULL, PUT_ASSET, &part, ASSET), PATIENCE, error))) {
        if (part.data.len > 0)
            show_progress(progress, reply->asset->offset);
        if ((part.offset = reply->asset->offset) >= file->size)
            break;
        ssize_t got = pread(descriptor, bytes, sizeof bytes, (off_t)part.offset);
        part.data = (ProtobufCBinaryData){got > 0 ? (size_t)got : 0, bytes};
        if (got <= 0) {
            error_set(error, ERROR_INPUT, "%s changed while it was being sent", path);
            reply = NULL;
            break;
        }
    }
    close(descriptor);
    progress->done += file->size;
    return reply;
}

bool transfer_up(Connection *connection, const ManifestFile *files, size_t count, FileList *list,
                 Error *error) {
    Progress progress = {.verb = "uploading", .shown = clock_now()};
    list->files = memory_new(count, sizeof(Gpool__File *));
    for (size_t i = 0; i < count; i++) {
        char hash[HASH_TEXT_SIZE];
        uint64_t size = 0;
        if (!hash_file(files[i].path, hash, &size))
            return FAIL(error, ERROR_INPUT, "cannot read %s: %s", files[i].path, strerror(errno));
        progress.total += list_file(list, files[i].name, hash, size)->size;
    }
    bool sent = true;
    for (size_t i = 0; sent && i < count; i++)
        sent = put_file(connection, files[i].path, list->files[i], &progress, error);
    end_progress(&progress);
    return sent;
}

// The scene goes as it was read, in UTF-8, and so a built-in one or a pipe works too.
bool transfer_create_world(Connection *connection, const char *world, const char *label,
                           const char *text, const Manifest *needed, Error *error) {
    int scene = memfd_create("scene", MFD_CLOEXEC);
    file_write_all(scene, text, strlen(text));
    size_t count = needed->count + 1;
    ManifestFile *files = memory_new(count, sizeof *files);
    files[0] = (ManifestFile){(char *)label, string_format("/proc/self/fd/%d", scene)};
    for (size_t i = 1; i < count; i++)
        files[i] = needed->files[i - 1];
    FileList list = {0};
    bool sent = transfer_up(connection, files, count, &list, error);
    Gpool__Bundle bundle = GPOOL__BUNDLE__INIT;
    bundle.n_files = list.count;
    bundle.files = list.files;
    sent =
        sent && connection_call(connection, ASK(world, CREATE, &bundle, DONE), 2 * PATIENCE, error);
    file_list_clear(&list);
    free(files[0].path);
    free(files);
    close(scene);
    return sent;
}

static bool has_hash(const char *path, const Gpool__File *file) {
    char hash[HASH_TEXT_SIZE];
    uint64_t size = 0;
    return hash_file(path, hash, &size) && strcmp(hash, file->hash) == 0;
}

bool transfer_is_cached(const char *folder, const Gpool__File *file) {
    char *path = string_format("%s/%s", folder, file->hash);
    bool cached = hash_is_valid(file->hash) && has_hash(path, file);
    free(path);
    return cached;
}

bool transfer_admit(const char *folder, const char *draft, const Gpool__File *file, Error *error) {
    char *path = string_format("%s/%s", folder, file->hash);
    bool admitted = has_hash(draft, file) && rename(draft, path) == 0;
    free(path);
    return admitted || FAIL(error, ERROR_LINK, "%s arrived damaged", file->name);
}

static bool get_parts(Connection *connection, const char *world, const Gpool__File *file,
                      int descriptor, Progress *progress, Error *error) {
    Gpool__AssetPart part = GPOOL__ASSET_PART__INIT;
    part.hash = file->hash;
    while (part.offset < file->size) {
        const Gpool__Reply *reply =
            connection_call(connection, ASK(world, GET_ASSET, &part, ASSET), PATIENCE, error);
        if (!reply)
            return false;
        if (reply->asset->data.len == 0)
            break;
        if (!file_write_all(descriptor, reply->asset->data.data, reply->asset->data.len))
            return FAIL(error, ERROR_INPUT, "cannot write to the cache: %s", strerror(errno));
        part.offset += reply->asset->data.len;
        show_progress(progress, part.offset < file->size ? part.offset : file->size);
    }
    progress->done += file->size;
    return true;
}

static bool get_file(Connection *connection, const char *world, const Gpool__File *file,
                     const char *folder, Progress *progress, Error *error) {
    char *draft = string_format("%s/%s.%d.part", folder, file->hash, getpid());
    int descriptor = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    bool got = descriptor >= 0
                   ? get_parts(connection, world, file, descriptor, progress, error)
                   : FAIL(error, ERROR_INPUT, "cannot write %s: %s", draft, strerror(errno));
    got = got && transfer_admit(folder, draft, file, error);
    if (descriptor >= 0)
        close(descriptor);
    unlink(draft);
    free(draft);
    return got;
}

bool transfer_down(Connection *connection, const char *world, const char *folder, FileList *list,
                   Error *error) {
    const Gpool__Reply *reply =
        connection_call(connection, ASK(world, GET_BUNDLE, NULL, BUNDLE), PATIENCE, error);
    if (!reply)
        return false;
    size_t count = reply->bundle->n_files;
    list->files = memory_new(count, sizeof(Gpool__File *));
    bool *missing = memory_new(count, sizeof *missing);
    Progress progress = {.verb = "fetching", .shown = clock_now()};
    for (size_t i = 0; i < count; i++) {
        const Gpool__File *file = reply->bundle->files[i];
        list_file(list, file->name, file->hash, file->size);
        missing[i] = hash_is_valid(file->hash) && !transfer_is_cached(folder, file);
        progress.total += missing[i] ? file->size : 0;
    }
    bool got = true;
    for (size_t i = 0; got && i < count; i++)
        got = !missing[i] || get_file(connection, world, list->files[i], folder, &progress, error);
    free(missing);
    end_progress(&progress);
    return got;
}

char *transfer_cache_folder(Error *error) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    char *folder = cache && cache[0] ? string_format("%s/ghostpool", cache)
                                     : string_format("%s/.cache/ghostpool", home ? home : ".");
    if (folder_make(folder, error))
        return folder;
    free(folder);
    return NULL;
}
