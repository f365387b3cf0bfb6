// The commands for the recordings that a server keeps for a team.
#include "base/file.h"
#include "base/text.h"
#include "cli/server_options.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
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

static bool download(const Arguments *arguments, Connection *connection, Error *error) {
    const char *name = arguments->operands[0], *out = option_text(arguments, "out");
    const char *path = out ? out : name;
    int how = option_text(arguments, "overwrite") ? O_TRUNC : O_EXCL, file = -1;
    Gpool__Recordings request = request_for(GPOOL__RECORDINGS__ACTION__GET, name);
    signal(SIGXFSZ, SIG_IGN);
    bool fine = true;
    for (bool more = true; fine && more;) {
        const Gpool__Reply *reply = connection_call(
            connection, ASK(NULL, RECORDINGS, &request, ASSET), SERVER_PATIENCE, error);
        if (!(fine = reply))
            break;
        const Gpool__AssetPart *part = reply->asset;
        if (file < 0)
            file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | how, 0666);
        fine = (file >= 0 && file_write_all(file, part->data.data, part->data.len)) ||
               FAIL(error, ERROR_INPUT, "cannot write %s: %s%s", path, strerror(errno),
                    errno == EEXIST ? "; give another --out, or --overwrite" : "");
        request.offset += part->data.len;
        more = part->data.len > 0 && request.offset < part->size;
    }
    if (file >= 0)
        close(file);
    if (fine)
        notify(&NOTIFY_STDERR, "wrote %s (%.1f MB)", path, (double)request.offset / 1e6);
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
const Command RECORDINGS_GET_COMMAND = {"recordings get",
                                        "NAME",
                                        1,
                                        1,
                                        "Fetches one, also while it is being written",
                                        {SERVER_OPTIONS,
                                         {"out", "FILE", "where it goes (its own name)"},
                                         {"overwrite", NULL, "replaces a file that is there"}},
                                        get};
const Command RECORDINGS_DELETE_COMMAND = {"recordings delete", "NAME",           1,         1,
                                           "Deletes one",       {SERVER_OPTIONS}, delete_one};
