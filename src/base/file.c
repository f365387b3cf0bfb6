#include "base/file.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *file_read(const char *path, size_t limit, size_t *size, Error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    char *bytes = NULL;
    size_t capacity = 0;
    ssize_t got = descriptor < 0 ? -1 : 1;
    for (*size = 0; got > 0 && *size <= limit;) {
        bytes = memory_reserve(bytes, &capacity, *size + 4096, 1);
        got = read(descriptor, bytes + *size, capacity - *size - 1);
        *size += got > 0 ? (size_t)got : 0;
    }
    if (got < 0)
        error_set(error, ERROR_INPUT, "cannot read %s: %s", path, strerror(errno));
    else if (*size > limit)
        error_set(error, ERROR_INPUT, "%s is too large; the limit is %zu KiB", path, limit / 1024);
    if (descriptor >= 0)
        close(descriptor);
    if (got == 0)
        return bytes;
    free(bytes);
    return NULL;
}

bool file_write_all(int descriptor, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(descriptor, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

static bool write_beside(const char *path, const void *bytes, size_t size, unsigned mode) {
    char *draft = string_format("%s.%d.new", path, getpid());
    unlink(draft);
    int descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    bool done = descriptor >= 0 && file_write_all(descriptor, bytes, size) &&
                fsync(descriptor) == 0 && rename(draft, path) == 0;
    int cause = errno;
    if (descriptor >= 0)
        close(descriptor);
    if (!done)
        unlink(draft);
    free(draft);
    errno = cause;
    return done;
}

static bool write_into(const char *path, const void *bytes, size_t size) {
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    bool done = descriptor >= 0 && file_write_all(descriptor, bytes, size);
    if (descriptor >= 0)
        close(descriptor);
    return done;
}

bool file_replace(const char *path, const void *bytes, size_t size, unsigned mode, Error *error) {
    struct stat status;
    bool special = stat(path, &status) == 0 && !S_ISREG(status.st_mode); // such as /dev/stdout
    char *target = realpath(path, NULL);                                 // a symlink stays one
    bool done = special ? write_into(path, bytes, size)
                        : write_beside(target ? target : path, bytes, size, mode);
    if (!done)
        error_set(error, ERROR_INPUT, "cannot write %s: %s", path, strerror(errno));
    free(target);
    return done;
}

bool folder_make(const char *path, Error *error) {
    char *above = string_copy(path);
    for (char *slash = above; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(above, 0700);
        *slash = '/';
    }
    free(above);
    return mkdir(path, 0700) == 0 || errno == EEXIST ||
           FAIL(error, ERROR_INPUT, "cannot make the folder %s: %s", path, strerror(errno));
}

void folder_sync(const char *path) {
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    fsync(descriptor);
    close(descriptor);
}

char *path_beside(const char *base, const char *name) {
    const char *slash = strrchr(base, '/');
    if (name[0] == '/' || !slash)
        return string_copy(name);
    return string_format("%.*s/%s", (int)(slash - base), base, name);
}
