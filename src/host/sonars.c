#include "host/sonars.h"

#include "base/memory.h"
#include "host/errands.h"
#include "host/gallery.h"
#include "managers/sonar/display.h"
#include "net/sonar_messages.h"
#include "scene/read_sonar.h"

#include <stdio.h>

enum { THUMBNAIL_SIZE = 320 };

_Static_assert((int)STAGE_GHOST == (int)GPOOL__THUMBNAIL__STAGE__GHOST &&
                   (int)STAGE_FUSED == (int)GPOOL__THUMBNAIL__STAGE__FUSED,
               "stages have the wire's numbers");

static const Ghost *callers_ghost(const Call *call) {
    if (call->agent && call->agent->ghost)
        return call->agent->ghost;
    call_refuse(call, CAUSE(NOT_JOINED), "join first");
    return NULL;
}

void answer_list_sonars(const Call *call) {
    const Ghost *ghost = callers_ghost(call);
    if (!ghost)
        return;
    Gpool__Sonar messages[MOST_SENSORS], *list[MOST_SENSORS];
    Gpool__SonarLayout layouts[MOST_SENSORS];
    Gpool__Pose mounts[MOST_SENSORS];
    Gpool__Sonars sonars = GPOOL__SONARS__INIT;
    sonars.sonars = list;
    sonars.wants_real = call->host->recorder != NULL;
    for (size_t i = 0; i < ghost->devices->count && i < MOST_SENSORS; i++) {
        const Device *device = &ghost->devices->items[i];
        const SonarSpec *spec = device->settings;
        if (device->kind != &SONAR_DEVICE)
            continue;
        Gpool__Sonar *sonar = list[sonars.n_sonars++] = &messages[i];
        gpool__sonar__init(sonar);
        layouts[i] = draft_sonar_layout(&spec->layout);
        mounts[i] = draft_pose(device->mount);
        sonar->name = (char *)device->name;
        sonar->kind = (Gpool__Sonar__Kind)spec->kind;
        sonar->layout = &layouts[i];
        sonar->mount = &mounts[i];
        sonar->min = spec->min;
        sonar->latency = device->latency;
        sonar->rate = device->rate;
    }
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.body_case = GPOOL__REPLY__BODY_SONARS;
    reply.sonars = &sonars;
    call_answer(call, &reply);
}

typedef struct {
    HeavyErrand heavy;
    const Device *device;
    Pinging pinging;
    SonarEcho echo;
    bool borrowed; // from the errand's answer
    // Only if someone watches.
    bool draws, has_real;
    SonarReal real;
    uint8_t *real_levels;
    Picture pictures[PING_STAGES];
} PingErrand;

static void work(HeavyErrand *heavy, Crew *crew) {
    PingErrand *errand = (PingErrand *)heavy;
    const Pinging *pinging = &errand->pinging;
    const Gpool__Reply *answer = heavy->answer;
    errand->borrowed = answer && answer->body_case == GPOOL__REPLY__BODY_SONAR_ECHO &&
                       read_sonar_echo(answer->sonar_echo, &pinging->ping, &errand->echo);
    if (!errand->borrowed)
        errand->echo = pinging_listen(pinging, crew);
    for (PingStage stage = errand->has_real ? STAGE_REAL : STAGE_GHOST;
         errand->draws && stage < PING_STAGES; stage++) {
        Scan scan;
        scan_make(&scan, pinging, &errand->echo, errand->has_real ? &errand->real : NULL, stage);
        errand->pictures[stage] =
            pinging->sonar->kind == SONAR_SIDESCAN
                ? scan_draw_row(&scan, THUMBNAIL_SIZE)
                : scan_draw_fan(&scan, THUMBNAIL_SIZE, looks_down(errand->device->mount));
        free(scan.levels);
    }
}

static void send_echo(const Call *call, const PingErrand *errand) {
    Gpool__SonarEcho echo = draft_sonar_echo(&errand->pinging.ping, &errand->echo);
    echo.wants_real = call->host->recorder || gallery_is_watched(call, errand->device->name);
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.id = call->id;
    reply.tick = errand->pinging.outlook.tick; // the world may have moved on since
    reply.revision = errand->pinging.outlook.view->revision;
    reply.body_case = GPOOL__REPLY__BODY_SONAR_ECHO;
    reply.sonar_echo = &echo;
    routed_send(&call->host->outlet, call->route, &reply);
}

static void finish(HeavyErrand *heavy, const Call *call) {
    PingErrand *errand = (PingErrand *)heavy;
    if (call)
        send_echo(call, errand);
    for (size_t stage = 0; stage < PING_STAGES; stage++) {
        if (call && errand->pictures[stage].pixels)
            (errand->pinging.sonar->kind == SONAR_SIDESCAN ? gallery_scroll : gallery_hang)(
                call, errand->device->name, errand->pinging.ping.time,
                (Gpool__Thumbnail__Stage)stage, errand->pictures[stage]);
        else
            free(errand->pictures[stage].pixels);
    }
    if (!errand->borrowed)
        sonar_echo_clear(&errand->echo);
    pinging_end(&errand->pinging);
    free(errand->real_levels);
    free(errand);
}

static void record_ping(const Host *host, const Ghost *ghost, const Device *device,
                        const Gpool__SonarPing *asked) {
    if (!host->recorder)
        return;
    char robot[NAME_SIZE], sensor[NAME_SIZE], topic[2 * NAME_SIZE + 16];
    name_make_plain(robot, ghost->spec.name, "-");
    name_make_plain(sensor, device->name, "-");
    snprintf(topic, sizeof topic, "/%s/%s/pings", robot, sensor);
    Gpool__RecordedPing record = GPOOL__RECORDED_PING__INIT;
    record.robot = (char *)ghost->spec.name;
    record.tick = host->world->tick;
    record.ping = (Gpool__SonarPing *)asked;
    recorder_message(host->recorder, topic, &record.base);
}

void answer_sonar_ping(const Call *call, const Gpool__SonarPing *asked) {
    const Ghost *ghost = callers_ghost(call);
    if (!ghost)
        return;
    const Device *device = devices_find(ghost->devices, &SONAR_DEVICE, asked->sensor);
    Error error;
    SonarPing ping;
    if (!device)
        error_set(&error, ERROR_INPUT, "'%s' has no sonar '%s'", ghost->spec.name, asked->sensor);
    if (!device || !read_sonar_ping(asked, (SonarKind)device->type, &ping, &error)) {
        call_refuse(call, CAUSE(MALFORMED), error.text);
        return;
    }
    record_ping(call->host, ghost, device, asked);
    PingErrand *errand = memory_new(1, sizeof *errand);
    errand->heavy = (HeavyErrand){.work = work, .finish = finish};
    errand->device = device;
    pinging_begin(&errand->pinging, call->host->world, ghost, device, &ping);
    errand->draws = gallery_wants(call, device->name);
    if (errand->draws) {
        errand->real_levels = memory_new(ping.layout.beams * ping.layout.bins + 1, 1);
        errand->has_real = read_sonar_real(asked, errand->real_levels, &errand->real);
    }
    Gpool__SonarPing ghostly = *asked; // the real side stays here
    ghostly.real_levels.len = 0;
    Gpool__Work lent = GPOOL__WORK__INIT;
    lent.robot_id = ghost->id;
    lent.absorption = errand->pinging.absorption;
    lent.body_case = GPOOL__WORK__BODY_PING;
    lent.ping = &ghostly;
    errand_begin_or_lend(call, &errand->heavy, &ghost->spec, &lent);
}
