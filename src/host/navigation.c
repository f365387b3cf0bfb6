#include "host/navigation.h"

#include "managers/navigation/navigation.h"
#include "net/navigation_messages.h"

#include <stdio.h>

Gpool__Navigation *draft_navigation(const World *world, const WorldRobot *robot, Scratch *scratch) {
    if (!devices_find(robot->devices, &NAVIGATION_DEVICE, NULL))
        return NULL;
    size_t most = robot->devices->count;
    Gpool__Navigation *navigation = scratch_new(scratch, 1, sizeof *navigation);
    Gpool__NavigationReading *messages = scratch_new(scratch, most, sizeof *messages);
    gpool__navigation__init(navigation);
    navigation->readings = scratch_new(scratch, most, sizeof(void *));
    for (size_t i = 0; i < most; i++) {
        const Device *device = &robot->devices->items[i];
        const NavigationReading *reading = navigation_reading(world, robot, i);
        if (!reading)
            continue;
        messages[i] = draft_navigation_reading(device->name, (Instrument)device->type, reading);
        navigation->readings[navigation->n_readings++] = &messages[i];
    }
    return navigation;
}

void answer_navigate(const Call *call, const Gpool__Navigate *asked) {
    WorldRobot robot;
    if (!world_robot_named(call->host->world, asked->robot, &robot)) {
        Error error;
        error_set(&error, ERROR_INPUT,
                  "there is no robot '%s'; name a virtual vehicle, or a real "
                  "robot that has joined",
                  asked->robot);
        call_refuse(call, CAUSE(BAD_INPUT), error.text);
        return;
    }
    Scratch scratch = {0};
    Gpool__Navigation none = GPOOL__NAVIGATION__INIT;
    Gpool__Navigation *navigation = draft_navigation(call->host->world, &robot, &scratch);
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.body_case = GPOOL__REPLY__BODY_NAVIGATION;
    reply.navigation = navigation ? navigation : &none;
    call_answer(call, &reply);
    if (robot.ghost) // a vehicle's are recorded as they are taken
        record_navigation(call->host->recorder, robot.name, navigation,
                          (uint64_t[MOST_SENSORS]){0});
    scratch_clear(&scratch);
}

void record_navigation(Recorder *recorder, const char *robot, const Gpool__Navigation *navigation,
                       uint64_t numbers[MOST_SENSORS]) {
    for (size_t i = 0; recorder && navigation && i < navigation->n_readings && i < MOST_SENSORS;
         i++) {
        const Gpool__NavigationReading *reading = navigation->readings[i];
        bool is_new = reading->number != numbers[i] && reading->number > 0;
        numbers[i] = reading->number;
        if (!is_new)
            continue;
        char plain_robot[NAME_SIZE], plain_sensor[NAME_SIZE], topic[2 * NAME_SIZE + 16];
        name_make_plain(plain_robot, robot, "-");
        name_make_plain(plain_sensor, reading->sensor, "-");
        snprintf(topic, sizeof topic, "/%s/navigation/%s", plain_robot, plain_sensor);
        recorder_message(recorder, topic, &reading->base);
    }
}
