#include "cli/check_modems.h"

#include "scene/address.h"

// A figure that has no limit is null.
json_t *json_modems(const Scene *scene) {
    json_t *list = json_array();
    for (size_t entry = 0; entry < scene->robot_count + scene->group_count; entry++) {
        const Devices *devices = &scene->devices[entry];
        for (const Device *each = devices->items; each < devices->items + devices->count; each++) {
            if (each->kind != &MODEM_DEVICE)
                continue;
            const ModemSpec *modem = each->settings;
            json_array_append_new(
                list,
                json_pack("{ss si ss ss so? so? si}", "robot", scene->robots[entry].name, "address",
                          (int)address_run(scene, entry).first + 1, "name", each->name, "medium",
                          MEDIUM_NAMES[modem->medium], "bitrate", json_real(modem->bitrate),
                          "range", json_real(modem->range), "payload", modem->payload));
        }
    }
    return list;
}

static void print_modem(const char *robot, AddressRun addresses, const Device *device) {
    const ModemSpec *modem = device->settings;
    printf("modem %s on %s: address %u", device->name, robot, addresses.first + 1);
    if (addresses.count > 1)
        printf(" to %u", addresses.first + addresses.count);
    printf(", %s", MEDIUM_NAMES[modem->medium]);
    if (isfinite(modem->bitrate))
        printf(", %g bit/s", modem->bitrate);
    if (isfinite(modem->range))
        printf(", to %.0f m", modem->range);
    printf(", %d bytes a packet%s\n", modem->payload,
           modem->budget.applies ? ", with bit errors" : "");
}

void print_modems(const Scene *scene) {
    for (size_t entry = 0; entry < scene->robot_count + scene->group_count; entry++)
        for (size_t i = 0; i < scene->devices[entry].count; i++)
            if (scene->devices[entry].items[i].kind == &MODEM_DEVICE)
                print_modem(scene->robots[entry].name, address_run(scene, entry),
                            &scene->devices[entry].items[i]);
}
