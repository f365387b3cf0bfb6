#include "record/mcap_attachment.h"

#include "base/memory.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool mcap_attachment_read(const McapAttachment *attachment, uint64_t start, void *bytes,
                          size_t size, Error *error) {
    assert(start <= attachment->size && size <= attachment->size - start);
    if (attachment->data) {
        memcpy(bytes, (const char *)attachment->data + start, size);
        return true;
    }
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(attachment->descriptor, (char *)bytes + done, size - done,
                            (off_t)(attachment->offset + start + done));
        if (got <= 0)
            return FAIL(error, ERROR_INPUT, "cannot read the attachment '%s': %s", attachment->name,
                        got ? strerror(errno) : "its file has shrunk");
        done += (size_t)got;
    }
    return true;
}

char *mcap_attachment_load(const McapAttachment *attachment, size_t limit, Error *error) {
    if (attachment->size > limit) {
        error_set(error, ERROR_INPUT, "the attachment '%s' is too large; the limit is %zu KiB",
                  attachment->name, limit / 1024);
        return NULL;
    }
    char *bytes = memory_new((size_t)attachment->size + 1, 1);
    if (mcap_attachment_read(attachment, 0, bytes, (size_t)attachment->size, error))
        return bytes;
    free(bytes);
    return NULL;
}

bool mcap_attachment_open(McapAttachment *attachment, const char *path, Error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return FAIL(error, ERROR_INPUT, "cannot read %s: %s", path, strerror(errno));
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(descriptor);
        return FAIL(error, ERROR_INPUT, "cannot read %s: it is not a regular file", path);
    }
    attachment->data = NULL;
    attachment->descriptor = descriptor;
    attachment->offset = 0;
    attachment->size = (uint64_t)status.st_size;
    return true;
}
