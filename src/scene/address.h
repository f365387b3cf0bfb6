// Who can send what to whom. A robot's address is its name, or its index: the real robots come
// first and then the vehicles, each in the scene's order.
#ifndef GHOSTPOOL_SCENE_ADDRESS_H
#define GHOSTPOOL_SCENE_ADDRESS_H

#include "scene/group.h"
#include "scene/modem.h"

#define EVERYONE UINT32_MAX

// The first three have the same numbers on the wire.
typedef enum {
    PURPOSE_DATA,
    PURPOSE_USBL, // asks one modem to answer, for its range and perhaps its direction
    PURPOSE_LBL,  // asks the beacons
    PURPOSE_ANSWER,
} Purpose;
extern const char *const PURPOSE_NAMES[];

typedef struct {
    uint32_t from, to;
    const char *modem; // the sender's; NULL or "" for the first that the addressee can hear
    Purpose purpose;
    size_t size;
} Envelope;

// "" is everyone, as are "all", "*" and "broadcast" unless a robot is called that. Fails with
// ERROR_INPUT.
bool address_find(const Scene *scene, const char *name, uint32_t *robot, Error *error);

typedef struct {
    char text[NAME_SIZE];
} AddressName;
AddressName address_name(const Scene *scene, uint32_t robot);

size_t address_count(const Scene *scene);
const Devices *address_devices(const Scene *scene, uint32_t robot);

// The robots of one entry under `robots`, by its index in Scene.devices and Scene.scripts.
typedef struct {
    uint32_t first, count;
} AddressRun;
AddressRun address_run(const Scene *scene, size_t entry);

// The robot's first modem that understands this one, or NULL.
const Device *address_listener(const Scene *scene, uint32_t robot, const ModemSpec *speaker);

// The modem that it goes out on, or NULL with ERROR_INPUT.
const Device *envelope_modem(const Scene *scene, const Envelope *envelope, Error *error);

// Addresses it, and checks it for a whole run of senders. The addressee may be one of them.
bool envelope_check(const Scene *scene, AddressRun senders, const char *to, Envelope *envelope,
                    Error *error);

// Complains of beacons and masters that are not in the scene, or that cannot be heard.
void address_check_modems(Yaml *yaml, const Scene *scene);

#endif
