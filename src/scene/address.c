#include "scene/address.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

const char *const PURPOSE_NAMES[] = {"data", "usbl", "lbl", "answer", NULL};

size_t address_count(const Scene *scene) {
    return scene->robot_count + scene->vehicle_count;
}

AddressRun address_run(const Scene *scene, size_t entry) {
    if (entry < scene->robot_count)
        return (AddressRun){(uint32_t)entry, 1};
    const Group *group = &scene->groups[entry - scene->robot_count];
    return (AddressRun){(uint32_t)(scene->robot_count + group->first), (uint32_t)group->count};
}

static const Group *group_of(const Scene *scene, uint32_t robot) {
    const Group *group = scene->groups;
    for (size_t count = scene->group_count; count > 1; count -= count / 2)
        if (scene->robot_count + group[count / 2].first <= robot)
            group += count / 2;
    return group;
}

const Devices *address_devices(const Scene *scene, uint32_t robot) {
    return robot < scene->robot_count ? &scene->devices[robot] : group_of(scene, robot)->devices;
}

AddressName address_name(const Scene *scene, uint32_t robot) {
    AddressName name = {"all"};
    if (robot < scene->robot_count) {
        memcpy(name.text, scene->robots[robot].name, NAME_SIZE);
    } else if (robot != EVERYONE) {
        const Group *group = group_of(scene, robot);
        group_member_name(group, robot - scene->robot_count - group->first, name.text);
    }
    return name;
}

static bool refuse_name(const Scene *scene, const char *name, Error *error) {
    size_t entries = scene->robot_count + scene->group_count;
    AddressName *firsts = memory_new(entries, sizeof *firsts);
    const char **names = memory_new(entries + 2, sizeof *names);
    for (size_t i = 0; i < entries; i++) {
        firsts[i] = address_name(scene, address_run(scene, i).first);
        names[i] = firsts[i].text;
    }
    names[entries] = "all";
    char advice[320];
    text_suggest(name, names, advice, sizeof advice);
    free(firsts);
    free(names);
    error_set(error, ERROR_INPUT, "unknown address '%.*s'; %s", NAME_SIZE, name, advice);
    text_make_printable(error->text);
    return false;
}

bool address_find(const Scene *scene, const char *name, uint32_t *robot, Error *error) {
    for (*robot = 0; *robot < scene->robot_count; ++*robot)
        if (strcmp(scene->robots[*robot].name, name) == 0)
            return true;
    size_t vehicle = 0;
    bool found = scene_find_vehicle(scene, name, &vehicle);
    *robot = found ? (uint32_t)(scene->robot_count + vehicle) : EVERYONE;
    return found || text_find(name, WORDS("", "all", "*", "broadcast")) >= 0 ||
           refuse_name(scene, name, error);
}

const Device *address_listener(const Scene *scene, uint32_t robot, const ModemSpec *speaker) {
    const Devices *devices = address_devices(scene, robot);
    for (const Device *each = devices->items; each < devices->items + devices->count; each++)
        if (each->kind == &MODEM_DEVICE && modems_match(each->settings, speaker))
            return each;
    return NULL;
}

static bool serves(const Scene *scene, const Envelope *envelope, const ModemSpec *modem) {
    if (envelope->purpose == PURPOSE_LBL)
        return modem->beacons.count > 0;
    return (envelope->purpose == PURPOSE_DATA || modem->medium == MEDIUM_ACOUSTIC) &&
           (envelope->to == EVERYONE || address_listener(scene, envelope->to, modem));
}

static const Device *choose_modem(const Scene *scene, const Envelope *envelope, Error *error) {
    const Devices *devices = address_devices(scene, envelope->from);
    const char *name = envelope->modem ? envelope->modem : "";
    for (const Device *each = devices->items; each < devices->items + devices->count; each++)
        if (each->kind == &MODEM_DEVICE && (!name[0] || strcmp(name, each->name) == 0) &&
            serves(scene, envelope, each->settings))
            return each;
    AddressName sender = address_name(scene, envelope->from);
    const char *from = sender.text;
    if (!devices_find(devices, &MODEM_DEVICE, name))
        error_set(error, ERROR_INPUT, "'%s' has no modem%s%s%s; give it a sensor of 'type: modem'",
                  from, name[0] ? " '" : "", name, name[0] ? "'" : "");
    else if (envelope->purpose == PURPOSE_LBL)
        error_set(error, ERROR_INPUT, "the modem of '%s' knows no beacons; give it 'beacons'",
                  from);
    else
        error_set(error, ERROR_INPUT,
                  "'%s' has no %smodem that can hear '%s'; give both the same medium, frequency "
                  "and channel",
                  address_name(scene, envelope->to).text,
                  envelope->purpose == PURPOSE_DATA ? "" : "acoustic ", from);
    text_make_printable(error->text);
    return NULL;
}

static bool check_address(const Scene *scene, const Envelope *envelope, Error *error) {
    if (envelope->to != EVERYONE && envelope->to >= address_count(scene))
        return FAIL(error, ERROR_INPUT, "unknown address: the scene's robots are 1 to %zu",
                    address_count(scene));
    if (envelope->to == envelope->from)
        return FAIL(error, ERROR_INPUT, "'%s' cannot hear itself; send to another robot",
                    address_name(scene, envelope->from).text);
    if (envelope->purpose == PURPOSE_USBL && envelope->to == EVERYONE)
        return FAIL(error, ERROR_INPUT, "a usbl fix is of one robot; name it");
    if (envelope->purpose == PURPOSE_LBL && envelope->to != EVERYONE)
        return FAIL(error, ERROR_INPUT, "an lbl fix asks the modem's 'beacons'; name nobody");
    return true;
}

const Device *envelope_modem(const Scene *scene, const Envelope *envelope, Error *error) {
    const Device *device =
        check_address(scene, envelope, error) ? choose_modem(scene, envelope, error) : NULL;
    if (!device || envelope->purpose != PURPOSE_DATA)
        return device;
    const ModemSpec *modem = device->settings;
    if (envelope->size > 0 && envelope->size <= (size_t)modem->payload)
        return device;
    error_set(error, ERROR_INPUT, "a payload of %zu bytes is too %s; '%s' carries 1 to %d",
              envelope->size, envelope->size ? "large" : "small", device->name, modem->payload);
    return NULL;
}

bool envelope_check(const Scene *scene, AddressRun senders, const char *to, Envelope *envelope,
                    Error *error) {
    if (!address_find(scene, to, &envelope->to, error))
        return false;
    envelope->from = senders.first + (senders.count > 1 && envelope->to == senders.first);
    return envelope_modem(scene, envelope, error);
}

static void check_names(Yaml *yaml, const Scene *scene, AddressRun senders, const Device *device,
                        const NameList *list) {
    for (size_t i = 0; i < list->count; i++) {
        Error error;
        Envelope envelope = {.modem = device->name, .size = 1};
        if (!envelope_check(scene, senders, list->names[i], &envelope, &error))
            yaml_complain(yaml, list->place, "%s", error.text);
        else if (envelope.to == EVERYONE)
            yaml_complain(yaml, list->place, "'%s' is no robot; list them by name", list->names[i]);
    }
}

void address_check_modems(Yaml *yaml, const Scene *scene) {
    for (size_t entry = 0; entry < scene->robot_count + scene->group_count && !yaml->failed;
         entry++) {
        const Devices *devices = &scene->devices[entry];
        AddressRun senders = address_run(scene, entry);
        for (const Device *each = devices->items; each < devices->items + devices->count; each++) {
            if (each->kind != &MODEM_DEVICE)
                continue;
            const ModemSpec *modem = each->settings;
            check_names(yaml, scene, senders, each, &modem->beacons);
            check_names(yaml, scene, senders, each, &modem->masters);
        }
    }
}
