#include "link/pty_device.h"

#include "base/random.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

static const char PTY_FOLDER[] = "/dev/pts/";

static bool fail_to_link(Error *error) {
    return FAIL(error, ERROR_LINK,
                "cannot make the symlink: %s; choose a path in a folder that you can write to",
                strerror(errno));
}

// Pty numbers are reused, so a symlink does not show whether its maker is alive. Every master is
// the same file, /dev/ptmx, so a lock on a byte chosen by the path does, and dies with its holder.
static bool claim_path(const PtyDevice *device, const char *path, Error *error) {
    char folder[PATH_MAX], name[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    snprintf(name, sizeof name, "%s", path);
    struct stat status;
    if (stat(dirname(folder), &status) != 0)
        return fail_to_link(error);
    uint64_t key = random_mix_text(random_mix(status.st_dev, status.st_ino), basename(name));
    struct flock lock = {.l_type = F_WRLCK, .l_start = (off_t)(key % INT32_MAX), .l_len = 1};
    if (fcntl(device->master, F_OFD_SETLK, &lock) != 0 && (errno == EAGAIN || errno == EACCES))
        return FAIL(error, ERROR_LINK,
                    "the path is in use by a running bridge; stop that, or choose another path");
    return true;
}

static bool read_target(const char *path, char target[PATH_MAX]) {
    ssize_t length = readlink(path, target, PATH_MAX - 1);
    target[length < 0 ? 0 : length] = '\0';
    return length >= 0;
}

static bool make_symlink(const PtyDevice *device, const char *path, Error *error) {
    char target[PATH_MAX];
    struct stat status;
    if (read_target(path, target) && (strncmp(target, PTY_FOLDER, strlen(PTY_FOLDER)) == 0 ||
                                      (stat(path, &status) != 0 && errno == ENOENT)))
        unlink(path);
    if (symlink(device->name, path) == 0)
        return true;
    if (errno != EEXIST)
        return fail_to_link(error);
    return FAIL(error, ERROR_LINK,
                "something else is at that path; choose another, or use serial:PATH:BAUD to open "
                "a port that exists");
}

bool pty_device_reset(const PtyDevice *device, bool make_raw) {
    int end = open(device->name, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (end < 0)
        return false;
    struct termios settings;
    if (make_raw && tcgetattr(end, &settings) == 0) {
        cfmakeraw(&settings);
        tcsetattr(end, TCSANOW, &settings);
        ioctl(end, TIOCNXCL); // root gets in despite a claim, and can lift it
    }
    tcflush(end, TCIFLUSH);
    close(end);
    return true;
}

bool pty_device_open(PtyDevice *device, const char *path, Error *error) {
    device->master = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (device->master < 0 || grantpt(device->master) != 0 || unlockpt(device->master) != 0 ||
        ptsname_r(device->master, device->name, sizeof device->name) != 0 ||
        !pty_device_reset(device, true))
        error_set(error, ERROR_LINK, "cannot make a pty: %s", strerror(errno));
    else if (claim_path(device, path, error) && make_symlink(device, path, error))
        return true;
    if (device->master >= 0)
        close(device->master);
    device->master = -1;
    return false;
}

void pty_device_close(PtyDevice *device, const char *path) {
    char target[PATH_MAX];
    if (device->master < 0)
        return;
    if (read_target(path, target) && strcmp(target, device->name) == 0)
        unlink(path);
    close(device->master);
    device->master = -1;
}
