#include "link/fake_port.h"

#include "link/harness.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

// Defined under another name, since libc's headers have declared each already in their own words.
#define STANDS_IN_FOR(name) __asm__(#name)

static const char SYS_TTY[] = "/sys/class/tty";
static const char SYS_ENTRY[] = "../../devices/pci0000:00/usb1/1-2/1-2:1.0/ttyUSB0/tty/ttyUSB0";
enum { USB_SERIAL_MAJOR = 188 };

FakePort fake_port;
static char device[32], listing[128];

int fake_port_plug_in(const char *path) {
    int master = make_pty(path);
    snprintf(listing, sizeof listing, "%s", scratch_path("sys"));
    mkdir(listing, 0700);
    scratch_text("sys/ttyUSB0", "");
    snprintf(device, sizeof device, "%s", ptsname(master));
    return master;
}

static bool is_faked_sys_path(const char *path) {
    return *device && strncmp(path, SYS_TTY, strlen(SYS_TTY)) == 0;
}

int fake_stat(const char *path, struct stat *status) STANDS_IN_FOR(stat);
int fake_stat(const char *path, struct stat *status) {
    int result = fstatat(AT_FDCWD, path, status, 0);
    if (result == 0 && strcmp(path, device) == 0)
        status->st_rdev = makedev(USB_SERIAL_MAJOR, 0);
    return result;
}

int fake_lstat(const char *path, struct stat *status) STANDS_IN_FOR(lstat);
int fake_lstat(const char *path, struct stat *status) {
    if (!is_faked_sys_path(path))
        return fstatat(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
    *status = (struct stat){.st_mode = S_IFLNK};
    return 0;
}

// What lstat() is called in a library built before glibc 2.33.
int fake_lxstat(int version, const char *path, struct stat *status) STANDS_IN_FOR(__lxstat);
int fake_lxstat(int version, const char *path, struct stat *status) {
    (void)version;
    return fake_lstat(path, status);
}

ssize_t fake_readlink(const char *path, char *target, size_t size) STANDS_IN_FOR(readlink);
ssize_t fake_readlink(const char *path, char *target, size_t size) {
    if (!is_faked_sys_path(path))
        return readlinkat(AT_FDCWD, path, target, size);
    return strstr(path, "/.") ? -1 : snprintf(target, size, "%s", SYS_ENTRY);
}

DIR *fake_opendir(const char *path) STANDS_IN_FOR(opendir);
DIR *fake_opendir(const char *path) {
    int folder = openat(AT_FDCWD, is_faked_sys_path(path) ? listing : path, O_RDONLY | O_DIRECTORY);
    return folder < 0 ? NULL : fdopendir(folder);
}

FILE *fake_fopen(const char *path, const char *mode) STANDS_IN_FOR(fopen);
FILE *fake_fopen(const char *path, const char *mode) {
    static char facts[][2][16] = {{"busnum", "1"},       {"devnum", "4"},
                                  {"idVendor", "0403"},  {"idProduct", "6015"},
                                  {"product", "FT230X"}, {"manufacturer", "FTDI"},
                                  {"serial", "DK0AB1"}};
    if (!is_faked_sys_path(path))
        return fopen64(path, mode);
    for (size_t i = 0; i < sizeof facts / sizeof facts[0]; i++)
        if (strcmp(basename(path), facts[i][0]) == 0)
            return fmemopen(facts[i][1], strlen(facts[i][1]), "r");
    return NULL;
}

static bool answer_as_adapter(unsigned long request, int *argument) {
    if (request == TIOCMGET)
        *argument = fake_port.modem_lines;
    else if (request == TIOCMBIS)
        fake_port.modem_lines |= *argument;
    else if (request == TIOCMBIC)
        fake_port.modem_lines &= ~*argument;
    else if (request == TIOCOUTQ)
        *argument = fake_port.unsent;
    else if (request == TIOCSBRK || request == TIOCCBRK)
        fake_port.breaks += fake_port.in_break = request == TIOCSBRK;
    else
        return false;
    return true;
}

int fake_ioctl(int descriptor, unsigned long request, ...) STANDS_IN_FOR(ioctl);
int fake_ioctl(int descriptor, unsigned long request, ...) {
    va_list arguments;
    va_start(arguments, request);
    int *argument = va_arg(arguments, int *);
    va_end(arguments);
    if (*device && answer_as_adapter(request, argument))
        return 0;
    return (int)syscall(SYS_ioctl, descriptor, request, argument);
}
