#include "host/office.h"

#include "base/memory.h"
#include "net/messages.h"

#include <poll.h>

static bool keep_reply(void *context, const Route *route, const uint8_t *bytes, size_t size) {
    (void)route;
    Office *office = context;
    Gpool__Reply *reply = gpool__reply__unpack(NULL, size, bytes);
    if (reply->id != 0 && office->replies[reply->id])
        ck_abort_msg("a request was answered twice");
    gpool__reply__free_unpacked(office->replies[reply->id], NULL);
    office->replies[reply->id] = reply;
    return true;
}

Office *office_new(const char *scene, bool follows) {
    Office *office = memory_new(1, sizeof *office);
    char *text = string_format("format: 1\n%s\n", scene);
    Error error = {0};
    office->scene = scene_parse(scratch_path("scene.yaml"), text, &error);
    office->world = office->scene ? world_new(office->scene, &(Notifier){0}, &error) : NULL;
    ck_assert_msg(office->world, "%s", error.text);
    free(text);
    gpool__world_start__init(&office->start);
    office->start.folder = (char *)scratch_path(".");
    office->start.follows = follows;
    office->host =
        host_new(office->world, &office->start, (RoutedOutlet){keep_reply, office}, 0, &error);
    return office;
}

void office_free(Office *office) {
    host_free(office->host);
    world_free(office->world);
    scene_free(office->scene);
    for (uint64_t id = 0; id <= office->asked; id++)
        gpool__reply__free_unpacked(office->replies[id], NULL);
    free(office);
}

uint64_t office_send(Office *office, unsigned agent, Gpool__Request__BodyCase kind, void *body) {
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.version = GPOOL__PROTOCOL__PROTOCOL_VERSION;
    request.id = ++office->asked;
    request.body_case = kind;
    request.heartbeat = body; // the bodies are a union
    uint8_t *bytes = memory_new(gpool__request__get_packed_size(&request), 1);
    host_receive(office->host, &(Route){1, .badge = {.connection = agent, .person = agent}}, bytes,
                 gpool__request__pack(&request, bytes), office->now);
    free(bytes);
    return request.id;
}

const Gpool__Reply *office_reply(const Office *office, uint64_t id) {
    if (!office->replies[id])
        ck_abort_msg("request %d has not been answered", (int)id);
    return office->replies[id];
}

void office_run(Office *office, double seconds) {
    for (long steps = lround(seconds / WORLD_STEP); steps > 0; steps--)
        host_advance(office->host, office->now += WORLD_STEP + 1e-9);
}

void office_finish(Office *office) {
    while (host_is_working(office->host)) {
        poll(&(struct pollfd){host_descriptor(office->host), POLLIN, 0}, 1, 1);
        host_advance(office->host, office->now);
    }
}

void office_join(Office *office, unsigned agent, const char *robot) {
    Gpool__Join join = GPOOL__JOIN__INIT;
    join.robot = (char *)robot;
    ASSERT_BODY(CALL(office, agent, JOIN, &join), JOINED);
}

const Gpool__Sensed *office_sense(Office *office, unsigned agent, Vec3 at) {
    Pose pose = {at, {.w = 1}};
    SenseRequest request = {office->now, pose, .beam_count = 1, .beams = {{.pose = pose}}};
    SenseDraft draft;
    const Gpool__Reply *reply = CALL(office, agent, SENSE, draft_sense(&draft, &request));
    ASSERT_BODY(reply, SENSED);
    return reply->sensed;
}

Gpool__Edit edit_of(Gpool__Edit__Action action, const char *name, const char *definition) {
    Gpool__Edit edit = GPOOL__EDIT__INIT;
    edit.action = action;
    edit.name = (char *)name;
    edit.definition = (char *)definition;
    return edit;
}
