#include "link/serial_port.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <libserialport.h>
#include <limits.h>
#include <linux/major.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <termios.h>
#include <unistd.h>

static bool fail_to_open(int cause, Error *error) {
    if (cause == EACCES || cause == EPERM)
        return FAIL(error, ERROR_LINK,
                    "Permission denied; join the dialout group (sudo usermod -aG dialout $USER), "
                    "then log in again");
    if (cause == ENOENT || cause == ENODEV || cause == ENXIO)
        return FAIL(error, ERROR_LINK, "there is no such port; plug it in, or check the path");
    if (cause == EBUSY || cause == EWOULDBLOCK)
        return FAIL(error, ERROR_LINK, "the port is in use; close the program that has it open");
    if (cause == ENOTTY)
        return FAIL(error, ERROR_LINK,
                    "that is not a serial port; name one such as /dev/ttyUSB0, or a pty");
    return FAIL(error, ERROR_LINK, "cannot open the port: %s", strerror(cause));
}

static bool is_pty(const struct stat *status) {
    unsigned kind = major(status->st_rdev);
    return kind >= UNIX98_PTY_SLAVE_MAJOR && kind < UNIX98_PTY_SLAVE_MAJOR + UNIX98_PTY_MAJOR_COUNT;
}

// Two readers of one port would each get half of the bytes.
static bool lock(const SerialPort *port, Error *error) {
    return flock(port->descriptor, LOCK_EX | LOCK_NB) == 0 || fail_to_open(errno, error);
}

static bool open_pty(SerialPort *port, const char *device, Error *error) {
    struct termios settings;
    port->descriptor = open(device, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (port->descriptor < 0 || tcgetattr(port->descriptor, &settings) != 0)
        return fail_to_open(errno, error);
    if (!lock(port, error))
        return false;
    cfmakeraw(&settings);
    settings.c_iflag &= ~(tcflag_t)IXOFF;
    return tcsetattr(port->descriptor, TCSANOW, &settings) == 0 || fail_to_open(errno, error);
}

// libserialport 0.1.1 leaves this on if an earlier program set it, and then nothing is ever sent.
static bool clear_hardware_flow_control(const SerialPort *port) {
    struct termios settings;
    if (tcgetattr(port->descriptor, &settings) != 0)
        return false;
    settings.c_cflag &= ~(tcflag_t)CRTSCTS;
    return tcsetattr(port->descriptor, TCSANOW, &settings) == 0;
}

static bool open_real(SerialPort *port, const char *device, int baud, Error *error) {
    if (sp_get_port_by_name(device, &port->real) != SP_OK) {
        port->real = NULL;
        return fail_to_open(ENOTTY, error);
    }
    if (sp_open(port->real, SP_MODE_READ_WRITE) != SP_OK)
        return fail_to_open(errno, error);
    sp_get_port_handle(port->real, &port->descriptor);
    fcntl(port->descriptor, F_SETFD, FD_CLOEXEC);
    if (!lock(port, error))
        return false;
    if (!clear_hardware_flow_control(port) || sp_set_bits(port->real, 8) != SP_OK ||
        sp_set_parity(port->real, SP_PARITY_NONE) != SP_OK ||
        sp_set_stopbits(port->real, 1) != SP_OK ||
        sp_set_flowcontrol(port->real, SP_FLOWCONTROL_NONE) != SP_OK ||
        sp_set_baudrate(port->real, baud) != SP_OK)
        return FAIL(error, ERROR_LINK, "the port does not take %d baud, 8N1; try a standard rate",
                    baud);
    // Many USB boards stay silent until these are on. A port that lacks them still works.
    sp_set_dtr(port->real, SP_DTR_ON);
    sp_set_rts(port->real, SP_RTS_ON);
    return true;
}

bool serial_port_open(SerialPort *port, const char *path, int baud, Error *error) {
    *port = (SerialPort){.descriptor = -1};
    char device[PATH_MAX];
    struct stat status;
    if (!realpath(path, device) || stat(device, &status) != 0)
        return fail_to_open(errno, error);
    if (!S_ISCHR(status.st_mode))
        return fail_to_open(ENOTTY, error);
    if (is_pty(&status) ? open_pty(port, device, error) : open_real(port, device, baud, error))
        return true;
    serial_port_close(port);
    return false;
}

void serial_port_close(SerialPort *port) {
    if (port->real) {
        if (port->descriptor >= 0 && flock(port->descriptor, LOCK_EX | LOCK_NB) == 0) {
            sp_flush(port->real, SP_BUF_OUTPUT); // only with the lock, or the bytes are another's
            sp_end_break(port->real);
        }
        sp_close(port->real);
        sp_free_port(port->real);
    } else if (port->descriptor >= 0) {
        close(port->descriptor);
    }
    *port = (SerialPort){.descriptor = -1};
}

size_t serial_port_bytes_unsent(const SerialPort *port) {
    int bytes = port->real ? sp_output_waiting(port->real) : 0;
    return bytes > 0 ? (size_t)bytes : 0;
}

void serial_port_set_break(const SerialPort *port, bool on) {
    if (port->real)
        (on ? sp_start_break : sp_end_break)(port->real);
}

static void describe(struct sp_port *port, SerialPortInfo *info) {
    const char *description = sp_get_port_description(port);
    const char *maker = sp_get_port_usb_manufacturer(port), *serial = sp_get_port_usb_serial(port);
    int vendor = 0, product = 0;
    char usb[160] = "";
    if (sp_get_port_usb_vid_pid(port, &vendor, &product) == SP_OK && vendor >= 0)
        snprintf(usb, sizeof usb, " (%s%sUSB %04x:%04x%s%s)", maker ? maker : "", maker ? ", " : "",
                 (unsigned)vendor, (unsigned)product, serial ? ", serial " : "",
                 serial ? serial : "");
    snprintf(info->path, sizeof info->path, "%s", sp_get_port_name(port));
    snprintf(info->description, sizeof info->description, "%s%s", description ? description : "",
             usb);
    text_make_printable(info->description);
}

static int compare_paths(const void *a, const void *b) {
    return strverscmp(((const SerialPortInfo *)a)->path, ((const SerialPortInfo *)b)->path);
}

bool serial_port_list(SerialPortInfo **ports, size_t *count, Error *error) {
    struct sp_port **found = NULL;
    *ports = NULL;
    *count = 0;
    if (sp_list_ports(&found) != SP_OK)
        return FAIL(error, ERROR_LINK, "cannot list serial ports: %s", strerror(errno));
    while (found[*count])
        ++*count;
    *ports = memory_new(*count, sizeof **ports);
    for (size_t i = 0; i < *count; i++)
        describe(found[i], &(*ports)[i]);
    sp_free_port_list(found);
    qsort(*ports, *count, sizeof **ports, compare_paths);
    return true;
}
