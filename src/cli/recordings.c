// The commands for the recordings that a server keeps for a team.
#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/server_options.h"
#include "cli/trial_options.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static Gpool__Recordings request_for(Gpool__Recordings__Action action, const char *name) {
    Gpool__Recordings request = GPOOL__RECORDINGS__INIT;
    request.action = action;
    request.name = (char *)name;
    return request;
}

static bool print_list(const Arguments *arguments, Connection *connection, Error *error) {
    (void)arguments;
    Gpool__Recordings request = request_for(GPOOL__RECORDINGS__ACTION__LIST, "");
    const Gpool__Reply *reply = connection_call(connection, ASK(NULL, RECORDINGS, &request, BUNDLE),
                                                SERVER_PATIENCE, error);
    for (size_t i = 0; reply && i < reply->bundle->n_files; i++) {
        Gpool__File *file = reply->bundle->files[i];
        text_make_printable(file->name);
        printf("%-50s %8.1f MB\n", file->name, (double)file->size / 1e6);
    }
    if (reply && reply->bundle->n_files == 0)
        notify(&NOTIFY_STDERR, "there are none; a server makes them if it runs with --record");
    return reply;
}

static bool refuse_writing(const char *path, Error *error) {
    return FAIL(error, ERROR_INPUT, "cannot write %s: %s%s", path, strerror(errno),
                errno == EEXIST ? "; give another --out, or --overwrite" : "");
}

static bool fetch_parts(Connection *connection, Gpool__Recordings *request, int file,
                        const char *path, Error *error) {
    for (;;) {
        const Gpool__Reply *reply = connection_call(
            connection, ASK(NULL, RECORDINGS, request, ASSET), SERVER_PATIENCE, error);
        if (!reply)
            return false;
        const Gpool__AssetPart *part = reply->asset;
        if (!file_write_all(file, part->data.data, part->data.len))
            return refuse_writing(path, error);
        request->offset += part->data.len;
        if (part->data.len == 0 || request->offset >= part->size)
            return true;
    }
}

// A file takes its name only once it is whole, so that a part is never mistaken for the run, and
// never replaces it. A device, a pipe or a link is written directly.
static bool download(const Arguments *arguments, Connection *connection, Error *error) {
    const char *name = arguments->operands[0], *out = option_text(arguments, "out");
    const char *path = out ? out : name;
    struct stat there;
    bool exists = lstat(path, &there) == 0, direct = exists && !S_ISREG(there.st_mode);
    errno = EEXIST;
    if (exists && !option_text(arguments, "overwrite"))
        return refuse_writing(path, error);
    char *draft = direct ? string_copy(path) : string_format("%s.%d.part", path, getpid());
    int file = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    Gpool__Recordings request = request_for(GPOOL__RECORDINGS__ACTION__GET, name);
    signal(SIGXFSZ, SIG_IGN);
    bool fine =
        (file >= 0 || refuse_writing(path, error)) &&
        fetch_parts(connection, &request, file, path, error) &&
        (direct || (fsync(file) == 0 && rename(draft, path) == 0) || refuse_writing(path, error));
    if (file >= 0)
        close(file);
    if (fine)
        notify(&NOTIFY_STDERR, "wrote %s (%.1f MB)", path, (double)request.offset / 1e6);
    else if (!direct)
        unlink(draft);
    free(draft);
    return fine;
}

static bool list(const Arguments *arguments, Error *error) {
    return server_talk(arguments, print_list, error);
}

static bool get(const Arguments *arguments, Error *error) {
    return server_talk(arguments, download, error);
}

static bool delete_one(const Arguments *arguments, Error *error) {
    Gpool__Recordings request =
        request_for(GPOOL__RECORDINGS__ACTION__DELETE, arguments->operands[0]);
    return server_ask(arguments, ASK(NULL, RECORDINGS, &request, DONE), error);
}

const Command RECORDINGS_LIST_COMMAND = {
    "recordings list", "",  0, 0, "Lists your team's recordings on a server",
    {SERVER_OPTIONS},  list};
const Command RECORDINGS_GET_COMMAND = {
    "recordings get",
    "NAME",
    1,
    1,
    "Fetches a recording from a server, also while it is being written",
    {SERVER_OPTIONS, {"out", "FILE", "where it goes (its own name)"}, OVERWRITE_OPTION},
    get};
const Command RECORDINGS_DELETE_COMMAND = {
    "recordings delete", "NAME",    1, 1, "Deletes a recording from a server",
    {SERVER_OPTIONS},    delete_one};
