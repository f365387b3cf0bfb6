// The `send` of a timed command.
#ifndef GHOSTPOOL_SCENE_SEND_H
#define GHOSTPOOL_SCENE_SEND_H

#include "scene/address.h"

// In a text, this stands for the sender's position.
#define SEND_HERE "{here}"

typedef enum {
    WHEN_DUE,
    WHEN_SALINITY_BELOW,
    WHEN_SALINITY_ABOVE,
    WHEN_TEMPERATURE_BELOW,
    WHEN_TEMPERATURE_ABOVE
} When;

typedef struct {
    Place place, to_place;
    char to[NAME_SIZE], modem[NAME_SIZE];
    Purpose purpose;
    bool is_text;
    size_t size;
    const uint8_t *bytes; // with a zero after them
    double jitter;        // each time, it waits a random part of this many seconds
    When when;            // it waits until the water at the sender is so
    double threshold;
} Send;

extern const CueKind SEND_CUE;

// Once all the robots are read: complains of what could never be sent, or never heard.
void sends_check(Yaml *yaml, Scene *scene);

#endif
