#include "cli/command.h"
#include "link/serial_port.h"

#include <stdio.h>
#include <stdlib.h>

static bool run(const Arguments *arguments, Error *error) {
    (void)arguments;
    SerialPortInfo *ports = NULL;
    size_t count = 0;
    if (!serial_port_list(&ports, &count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        printf("%-16s %s\n", ports[i].path, ports[i].description);
    if (count == 0)
        fputs("no serial ports; plug one in, and look for it with dmesg\n", stderr);
    free(ports);
    return true;
}

const Command PORTS_COMMAND = {"ports", "", 0, 0, "Lists this computer's serial ports", .run = run};
