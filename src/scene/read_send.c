#include "base/memory.h"
#include "base/text.h"
#include "scene/send.h"

#include <ctype.h>
#include <string.h>

#define IMPLIED_NAME "modem"

static const uint8_t ZEROS[LARGEST_PAYLOAD + 1]; // for every send that only says how many bytes

static void read_hex(Yaml *yaml, const YamlNode *map, const char *text, Send *send) {
    uint8_t *bytes = memory_new(strlen(text) / 2 + 1, 1);
    send->bytes = bytes;
    for (; *(text += strspn(text, " ")); text += 2) {
        if (!isxdigit((unsigned char)text[0]) || !isxdigit((unsigned char)text[1])) {
            yaml_complain(yaml, field_place(map, "hex"),
                          "'hex' is two hexadecimal digits a byte; write \"01 2c ff\"");
            return;
        }
        bytes[send->size++] = (uint8_t)strtoul((char[]){text[0], text[1], 0}, NULL, 16);
    }
}

static void read_payload(Yaml *yaml, const YamlNode *map, Send *send) {
    size_t given = 0;
    for (const char *const *key = WORDS("bytes", "text", "hex", "fix"); *key; key++)
        given += yaml_find(map, *key) != NULL;
    if (given != 1) {
        yaml_complain(
            yaml, map->place,
            "say what is sent, in one way; give one of 'bytes' (how many), 'text', 'hex' or 'fix'");
        return;
    }
    int size = 0;
    const char *text = field_text(yaml, map, "text"), *hex = field_text(yaml, map, "hex");
    send->purpose = (Purpose)(1 + field_choice(yaml, map, "fix", WORDS("usbl", "lbl"), -1));
    send->is_text = text;
    if (text) {
        send->bytes = (uint8_t *)string_copy(text);
        send->size = strlen(text);
    } else if (hex) {
        read_hex(yaml, map, hex, send);
    } else if (field_whole(yaml, map, "bytes", (Span){0, 1e9}, &size)) {
        send->size = (size_t)size;
        send->bytes = ZEROS;
    }
}

static void read_when(Yaml *yaml, const YamlNode *map, Send *send) {
    const char *const *keys =
        WORDS("salinity_below", "salinity_above", "temperature_below", "temperature_above");
    if (!fields_allow(yaml, map, "a condition", keys))
        return;
    if (map->count != 2) {
        yaml_complain(yaml, map->place, "'when' is one condition; write {salinity_below: 34}");
        return;
    }
    send->when = (When)(1 + text_find(map->children[0]->text, keys));
    field_number(yaml, map, map->children[0]->text, (Span){-10, 500}, &send->threshold);
}

static void read_send(const DeviceText *text, const Devices *devices, void *settings) {
    (void)devices;
    Yaml *yaml = text->yaml;
    const YamlNode *map = text->map;
    Send *send = settings;
    if (!fields_allow(yaml, map, "a send",
                      WORDS("to", "bytes", "text", "hex", "fix", "modem", "jitter", "when")))
        return;
    send->place = map->place;
    send->to_place = field_place(map, "to");
    field_name(yaml, map, "to", send->to);
    field_name(yaml, map, "modem", send->modem);
    field_number(yaml, map, "jitter", A_TIME, &send->jitter);
    read_payload(yaml, map, send);
    read_when(yaml, yaml_find(map, "when"), send);
}

static void clear_send(void *settings) {
    const Send *send = settings;
    if (send->bytes != ZEROS)
        free((uint8_t *)send->bytes);
}

const CueKind SEND_CUE = {"send", sizeof(Send), read_send, clear_send};

// The addressee's first or, for a broadcast, the scene's.
static const Device *modem_to_copy(const Scene *scene, const Send *send) {
    uint32_t to = EVERYONE;
    address_find(scene, send->to, &to, &(Error){0});
    const Device *modem =
        to == EVERYONE ? NULL : devices_find(address_devices(scene, to), &MODEM_DEVICE, NULL);
    for (size_t i = 0; to == EVERYONE && !modem && i < scene->robot_count + scene->group_count; i++)
        modem = devices_find(&scene->devices[i], &MODEM_DEVICE, NULL);
    return modem;
}

static bool has_room_for_modem(const RobotSpec *robot, const Devices *devices) {
    bool room = robot->sensor_count + devices->count < MOST_SENSORS;
    for (size_t i = 0; i < robot->sensor_count; i++)
        room &= strcmp(robot->sensors[i].name, IMPLIED_NAME) != 0;
    for (size_t i = 0; i < devices->count; i++)
        room &= devices->items[i].kind != &MODEM_DEVICE &&
                strcmp(devices->items[i].name, IMPLIED_NAME) != 0;
    return room;
}

static void imply_modem(Scene *scene, size_t entry, const Send *send) {
    Devices *devices = &scene->devices[entry];
    const Device *other =
        has_room_for_modem(&scene->robots[entry], devices) ? modem_to_copy(scene, send) : NULL;
    if (!other)
        return;
    ModemSpec *modem = memory_copy(other->settings, sizeof *modem);
    modem->implied = modem->obeys = true;
    modem->usbl = false;
    modem->beacons = modem->masters = (NameList){0};
    Device device = {IMPLIED_NAME,           send->place,         &MODEM_DEVICE,
                     .mount = POSE_IDENTITY, .rate = other->rate, .settings = modem};
    Device *items = memory_new(devices->count + 1, sizeof device);
    memcpy(items, devices->items, devices->count * sizeof device);
    free(devices->items);
    devices->items = items;
    items[devices->count++] = device;
}

void sends_check(Yaml *yaml, Scene *scene) {
    for (size_t entry = 0; entry < scene->robot_count + scene->group_count; entry++)
        for (size_t i = 0; i < scene->scripts[entry].count; i++)
            if (scene->scripts[entry].cues[i].kind == &SEND_CUE)
                imply_modem(scene, entry, scene->scripts[entry].cues[i].settings);
    address_check_modems(yaml, scene);
    for (size_t entry = 0; entry < scene->robot_count + scene->group_count; entry++) {
        const Script *script = &scene->scripts[entry];
        for (const Cue *cue = script->cues; cue < script->cues + script->count; cue++) {
            if (yaml->failed || cue->kind != &SEND_CUE)
                continue;
            const Send *send = cue->settings;
            Envelope envelope = {
                .modem = send->modem, .purpose = send->purpose, .size = send->size};
            Error error;
            if (!address_find(scene, send->to, &envelope.to, &error))
                yaml_complain(yaml, send->to_place, "%s", error.text);
            else if (!envelope_check(scene, address_run(scene, entry), send->to, &envelope, &error))
                yaml_complain(yaml, send->place, "%s", error.text);
        }
    }
}
