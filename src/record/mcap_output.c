#include "record/mcap_output.h"

#include "base/file.h"
#include "base/memory.h"
#include "record/mcap_bytes.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

bool mcap_output_open(McapOutput *output, const char *path, bool overwrite, Error *error) {
    // Without O_NONBLOCK, opening a pipe that nobody reads would wait for ever.
    int flags = O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK | (overwrite ? O_TRUNC : O_EXCL);
    int descriptor = open(path, flags, 0666);
    if (descriptor < 0 && errno == EEXIST)
        return FAIL(error, ERROR_INPUT, "%s already exists; choose another name", path);
    if (descriptor < 0)
        return FAIL(error, ERROR_INPUT, "cannot write %s: %s", path, strerror(errno));
    fcntl(descriptor, F_SETFL, 0);
    mcap_output_adopt(output, path, descriptor);
    return true;
}

void mcap_output_adopt(McapOutput *output, const char *path, int descriptor) {
    *output = (McapOutput){.path = string_copy(path), .descriptor = descriptor};
}

void mcap_output_close(McapOutput *output) {
    close(output->descriptor);
    free(output->path);
}

bool mcap_output_add(McapOutput *output, const void *bytes, size_t size, Error *error) {
    for (const uint8_t *next = bytes; size;) {
        ssize_t written = write(output->descriptor, next, size);
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0) {
            error_set(error, ERROR_INPUT, "cannot write %s: %s", output->path,
                      strerror(written ? errno : ENOSPC));
            mcap_output_take_back(output);
            return false;
        }
        output->crc = mcap_crc(output->crc, next, (size_t)written);
        output->size += (size_t)written;
        next += written;
        size -= (size_t)written;
    }
    return true;
}

void mcap_output_keep(McapOutput *output) {
    output->kept_size = output->size;
    output->kept_crc = output->crc;
    output->unsynced = true;
}

void mcap_output_take_back(McapOutput *output) {
    off_t end = (off_t)output->kept_size;
    if (ftruncate(output->descriptor, end) == 0 && lseek(output->descriptor, end, SEEK_SET) >= 0) {
        output->size = output->kept_size;
        output->crc = output->kept_crc;
    } else {
        mcap_output_keep(output); // the scrap stays, and later offsets must count it
    }
}

bool mcap_output_sync(McapOutput *output, Error *error) {
    if (!output->unsynced)
        return true;
    if (fdatasync(output->descriptor) != 0 && errno != EINVAL) // a pipe has nothing to sync
        return FAIL(error, ERROR_INPUT, "cannot write %s: %s", output->path, strerror(errno));
    if (!output->name_synced) { // or a power cut could lose a new file whole
        char *folder = path_beside(output->path, ".");
        folder_sync(folder);
        free(folder);
    }
    output->name_synced = true;
    output->unsynced = false;
    return true;
}
