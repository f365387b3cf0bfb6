#include "scene/modem_tap.h"

#include "base/text.h"

static const char *const PROTOCOL_NAMES[] = {"pipe", "m64", NULL};

enum { M64_BYTES = 8 };

uint32_t rig_address(const Scene *scene, const Rig *rig) {
    uint32_t address = 0;
    address_find(scene, rig->vehicle[0] ? rig->vehicle : rig->robot->name, &address, &(Error){0});
    return address;
}

static const Device *modem_named(const YamlNode *map, const Scene *scene, const Rig *rig) {
    const YamlNode *sensor = yaml_find(map, "sensor");
    return sensor && sensor->text[0] ? devices_find(address_devices(scene, rig_address(scene, rig)),
                                                    &MODEM_DEVICE, sensor->text)
                                     : NULL;
}

bool is_modem_tap(const YamlNode *map, const Scene *scene, const Rig *rig) {
    const YamlNode *protocol = yaml_find(map, "protocol");
    return modem_named(map, scene, rig) ||
           (protocol && text_find(protocol->text, PROTOCOL_NAMES) >= 0);
}

ModemTap *read_modem_tap(Yaml *yaml, const YamlNode *map, const Scene *scene, Rig *rig) {
    if (!fields_allow(yaml, map, "a modem's tap", WORDS("sensor", "protocol", "client", "to")) ||
        !fields_require(yaml, map, "sensor", "modem") ||
        !fields_require(yaml, map, "protocol", "pipe") ||
        !fields_require(yaml, map, "client", "\"pty:./modem\""))
        return NULL;
    ModemTap *tap = &rig->modem_taps[rig->modem_tap_count];
    tap->is_m64 = field_choice(yaml, map, "protocol", PROTOCOL_NAMES, 0);
    Place place = field_place(map, "sensor");
    if (!(tap->modem = modem_named(map, scene, rig))) {
        yaml_complain(
            yaml, place,
            "'%s' has no modem of this name; give it a sensor of 'type: modem' in the scene",
            rig->robot->name);
        return NULL;
    }
    for (const ModemTap *other = rig->modem_taps; other < tap; other++)
        if (other->modem == tap->modem)
            yaml_complain(yaml, place, "'%s' has a tap already; keep one", tap->modem->name);
    field_name(yaml, map, "to", tap->to);
    Error error;
    Envelope envelope = {.modem = tap->modem->name, .size = tap->is_m64 ? M64_BYTES : 1};
    if (!envelope_check(scene, (AddressRun){rig_address(scene, rig), 1}, tap->to, &envelope,
                        &error))
        yaml_complain(yaml, field_place(map, "to"), "%s", error.text);
    rig->modem_tap_count++;
    return yaml->failed ? NULL : tap;
}
