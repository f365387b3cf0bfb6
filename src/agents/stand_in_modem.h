// The stand-in robot's modem, through firmware-bridge/: it says one thing, and prints what it
// hears.
#ifndef GHOSTPOOL_AGENTS_STAND_IN_MODEM_H
#define GHOSTPOOL_AGENTS_STAND_IN_MODEM_H

#include "gpfw_modem.h"
#include "link/link.h"
#include "scene/scene.h"

#include <stdio.h>

// A zeroed one does nothing.
typedef struct {
    const Scene *scene;
    gpfw_modem modem;
    uint16_t to;
    bool sent;
    size_t size;
    uint8_t text[GPFW_MODEM_MAX_BYTES];
} StandInModem;

// `saying` is "ROBOT:TEXT", in which a semicolon ends a line; or NULL. Fails with ERROR_INPUT.
bool stand_in_modem_start(StandInModem *self, const Scene *scene, const char *saying, Error *error);

// Each message becomes a line of `heard`.
void stand_in_modem_receive(StandInModem *self, const uint8_t *bytes, size_t size, FILE *heard);

// Sends what is due. Fails with ERROR_LINK once its message is refused.
bool stand_in_modem_speak(StandInModem *self, Link *link, double now, Error *error);

#endif
