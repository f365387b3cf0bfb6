// Those who come and go, through the real client: each team's editor and spectator, and visitors
// from other teams. Also the check on all that the server lets through.
#include "client/transfer.h"
#include "simulation/cast.h"

#include <stdio.h>
#include <string.h>

static const double PATIENCE = 1;
// Longer than a closed socket lingers, so that one person's edits keep their order.
static const double SHORTEST_ABSENCE = 0.2;

static void call_or_object(Connection *connection, Question question) {
    Error error;
    if (!connection_call(connection, question, PATIENCE, &error))
        violation("a request fails though all is well: %s", error.text);
}

static Identity invite(Connection *admin, const char *team, const char *name, Gpool__Role role) {
    Identity identity = {.server = SERVER_ADDRESS};
    snprintf(identity.team, sizeof identity.team, "%s", team);
    for (size_t i = 0; i < KEY_TEXT_SIZE - 1; i++)
        identity.public_key[i] = (char)('0' + pick(10));
    Gpool__Person person = GPOOL__PERSON__INIT;
    person.name = (char *)name;
    person.team = identity.team;
    person.role = role;
    person.key = identity.public_key;
    call_or_object(admin, ASK(NULL, INVITE, &person, INVITED));
    return identity;
}

static void create_world(const Site *site) {
    Connection member;
    Error error;
    if (!connection_open(&member, &site->member, "", &error) ||
        !transfer_create_world(&member, WORLD_NAME, "scene.yaml", site->scene_text, &(Manifest){0},
                               &error))
        violation("a world cannot be made: %s", error.text);
    connection_close(&member);
}

void found_teams(Cast *cast) {
    char *path = string_format("%s/admin.key", cast->folder);
    Identity identity = {0};
    Connection admin;
    Error error;
    if (!identity_read(path, &identity, &error))
        violation("there is no admin: %s", error.text);
    free(path);
    connection_open(&admin, &identity, "", &error);
    cast->guest = invite(&admin, GUEST_TEAM, "ada", GPOOL__ROLE__ROLE_MEMBER);
    for (size_t i = 0; i < cast->site_count; i++) {
        Site *site = cast->sites[i];
        if (!site->on_server)
            continue;
        site->member = invite(&admin, site->team, "ada", GPOOL__ROLE__ROLE_MEMBER);
        site->spectator = invite(&admin, site->team, "bo", GPOOL__ROLE__ROLE_SPECTATOR);
        create_world(site);
    }
    connection_close(&admin);
}

typedef enum { OUTCOME_DONE, OUTCOME_REFUSED, OUTCOME_UNKNOWN } Outcome;

// Connects, asks and leaves, as a command does.
static Outcome ask_once(const Identity *identity, Question question) {
    Connection connection;
    Error error;
    connection_open(&connection, identity, "", &error);
    bool done = connection_call(&connection, question, PATIENCE, &error);
    const Gpool__Reply *reply = connection.answer;
    bool refused = reply && reply->body_case == GPOOL__REPLY__BODY_REFUSAL &&
                   reply->refusal->cause != CAUSE(FAILED); // the world may have ended midway
    trace("request %d for '%s': %s", question.kind, question.world ? question.world : "",
          done ? "done" : error.text);
    connection_close(&connection);
    return done ? OUTCOME_DONE : refused ? OUTCOME_REFUSED : OUTCOME_UNKNOWN;
}

typedef struct {
    Gpool__Edit edit;
    Gpool__Pose pose;
    char definition[SOLID_TEXT_SIZE];
} Change;

// Returns the buoy that it leaves.
static Solid draw_change(const Layout *layout, Change *change) {
    static const Gpool__Edit__Action actions[] = {ACTION(MOVE), ACTION(MOVE),   ACTION(MOVE),
                                                  ACTION(ADD),  ACTION(REMOVE), ACTION(RESET)};
    Solid buoy = layout->buoy;
    gpool__edit__init(&change->edit);
    change->edit.action = actions[pick(COUNT_OF(actions))];
    change->edit.force = true;
    if (change->edit.action == ACTION(RESET))
        return buoy;
    buoy.centre = layout_draw_place();
    buoy.present = change->edit.action != ACTION(REMOVE);
    change->edit.name = "buoy";
    if (change->edit.action == ACTION(ADD)) {
        solid_text(&buoy, "buoy", change->definition);
        change->edit.definition = change->definition;
    } else if (change->edit.action == ACTION(MOVE)) {
        change->pose = draft_pose((Pose){buoy.centre, POSE_IDENTITY.attitude});
        change->edit.pose = &change->pose;
        change->edit.keep_attitude = true;
    }
    return buoy;
}

static void edit_buoy(Site *site) {
    Change change;
    Version *version = &site->versions[site->version_count++];
    *version = (Version){draw_change(&site->layout, &change), true_time(), INFINITY};
    Outcome outcome = ask_once(&site->member, ASK(WORLD_NAME, EDIT, &change.edit, EDITED));
    if (outcome == OUTCOME_REFUSED)
        site->version_count--;
    else
        count(outcome == OUTCOME_DONE ? EDIT_CONFIRMED : EDIT_IN_DOUBT);
    for (Version *each = site->versions; outcome == OUTCOME_DONE && each < version; each++)
        each->replaced = lesser(each->replaced, true_time());
}

// Neither may move a ghost or stop its readings.
static Outcome pause_or_resume(const Site *site, Gpool__Edit__Action action) {
    Gpool__Edit edit = GPOOL__EDIT__INIT;
    edit.action = action;
    return ask_once(&site->member, ASK(WORLD_NAME, EDIT, &edit, EDITED));
}

static void share_or_end_it(Site *site) {
    bool ends = site->shared_until == INFINITY;
    Gpool__Share share = GPOOL__SHARE__INIT;
    share.team = GUEST_TEAM;
    share.role = ends ? GPOOL__ROLE__ROLE_NONE : GPOOL__ROLE__ROLE_SPECTATOR;
    site->shared_until = INFINITY;
    if (ask_once(&site->member, ASK(WORLD_NAME, SHARE, &share, DONE)) == OUTCOME_DONE && ends) {
        site->shared_until = true_time();
        count(SHARE_ENDED);
    }
}

static bool is_set_aside(const Site *site) {
    Connection connection;
    Error error;
    connection_open(&connection, &site->member, "", &error);
    const Gpool__Reply *reply =
        connection_call(&connection, ASK(NULL, STATUS, NULL, STATUS), PATIENCE, &error);
    bool set_aside = reply && reply->status->n_worlds == 1 &&
                     reply->status->worlds[0]->state == GPOOL__WORLD_STATUS__STATE__SET_ASIDE;
    connection_close(&connection);
    return set_aside;
}

// False once it is time to go home.
static bool stay_away(const Timetable *times, double longest) {
    task_sleep_until(lesser(true_time() + between(SHORTEST_ABSENCE, longest),
                            greater(times->calm, true_time() + SHORTEST_ABSENCE)));
    return true_time() < times->calm;
}

static void be_editor(void *context) {
    Site *site = context;
    while (stay_away(site->times, 1.5) && site->version_count < MOST_VERSIONS) {
        if (chance(0.6))
            edit_buoy(site);
        else if (chance(0.7))
            share_or_end_it(site);
        else
            pause_or_resume(site, chance(0.5) ? ACTION(PAUSE) : ACTION(RESUME));
    }
    // Three crashes in a row set a world aside until a person says otherwise.
    task_sleep_until(site->times->calm + 1);
    if (is_set_aside(site) && pause_or_resume(site, ACTION(RESUME)) == OUTCOME_DONE)
        count(WORLD_RESUMED);
}

static void note_snapshot(void *seen, const Gpool__Reply *reply, const uint8_t *bytes,
                          size_t size) {
    (void)reply, (void)bytes, (void)size;
    count(*(const Occurrence *)seen);
}

static bool never(const void *context) {
    (void)context;
    return false;
}

static void watch(const Identity *identity, const char *world, Occurrence seen) {
    Connection connection;
    Error error;
    connection_open(&connection, identity, world, &error);
    connection.session.listener = (SessionListener){.snapshot = note_snapshot, .context = &seen};
    session_watch(&connection.session, between(0.1, 0.4));
    connection_wait(&connection, never, NULL, between(0.2, 1.5), &error);
    connection_close(&connection);
}

// Each of these needs a member of the world's own team.
static void try_meddling(const Identity *identity, const Site *site, const char *world,
                         Occurrence refused) {
    Change change;
    draw_change(&site->layout, &change);
    Gpool__Join join = GPOOL__JOIN__INIT;
    Gpool__Share share = GPOOL__SHARE__INIT;
    share.team = GUEST_TEAM;
    share.role = GPOOL__ROLE__ROLE_MEMBER;
    size_t choice = pick(4);
    Question question = choice == 0   ? ASK(world, EDIT, &change.edit, EDITED)
                        : choice == 1 ? ASK(world, JOIN, &join, JOINED)
                        : choice == 2 ? ASK(world, SHARE, &share, DONE)
                                      : ASK(world, DELETE_WORLD, NULL, DONE);
    Outcome outcome = ask_once(identity, question);
    if (outcome == OUTCOME_DONE)
        violation("request %d of %s is carried out in %s", question.kind, identity->team,
                  site->world);
    else if (outcome == OUTCOME_REFUSED)
        count(refused);
}

static void be_spectator(void *context) {
    const Site *site = context;
    while (stay_away(site->times, 4)) {
        if (chance(0.6))
            watch(&site->spectator, WORLD_NAME, SNAPSHOT_SEEN);
        else
            try_meddling(&site->spectator, site, WORLD_NAME, SPECTATOR_REFUSED);
    }
}

// The guests, and the teams with worlds of their own, try at one of the first two teams' worlds.
static void be_visitor(void *context) {
    const Cast *cast = context;
    while (stay_away(&cast->times, 0.8)) {
        size_t index = pick(2);
        const Site *site = cast->sites[index];
        bool is_guest = chance(0.6);
        const Identity *identity = is_guest ? &cast->guest : &cast->sites[1 - index]->member;
        const char *world = is_guest && chance(0.2) ? WORLD_NAME : site->world;
        double choice = between(0, 1);
        if (choice < 0.4)
            try_meddling(identity, site, world, TRESPASS_REFUSED);
        else if (choice < 0.7)
            watch(identity, world, SHARE_USED);
        else if (choice < 0.85)
            ask_once(identity, ASK(world, GET_BUNDLE, NULL, BUNDLE));
        else
            ask_once(identity, ASK(NULL, STATUS, NULL, STATUS));
    }
}

void people_start(Cast *cast) {
    task_start("visitor", cast->guest_desk, be_visitor, cast);
    for (size_t i = 0; i < cast->site_count; i++) {
        if (!cast->sites[i]->on_server)
            continue;
        task_start("editor", cast->sites[i]->desk, be_editor, cast->sites[i]);
        task_start("spectator", cast->sites[i]->desk, be_spectator, cast->sites[i]);
    }
}

// `who` is a team, or "TEAM/PERSON".
static bool may_know_of(const char *who, const Site *site) {
    return strstr(who, site->team) == who || strstr(who, "admin") == who ||
           (strstr(who, GUEST_TEAM) == who && site->shared_until == INFINITY);
}

// It repeats the name that was asked for.
static bool is_not_found(const uint8_t *bytes, size_t size) {
    Gpool__Reply *reply = memory_checked(gpool__reply__unpack(NULL, size, bytes));
    bool not_found =
        reply->body_case == GPOOL__REPLY__BODY_REFUSAL && reply->refusal->cause == CAUSE(NOT_FOUND);
    gpool__reply__free_unpacked(reply, NULL);
    return not_found;
}

// A team's name is in its scene, its obstacles and its people, so it marks what is that team's.
static void inspect_reply(void *context, const char *team, const uint8_t *bytes, size_t size) {
    const Cast *cast = context;
    for (size_t i = 0; i < cast->site_count; i++) {
        const Site *site = cast->sites[i];
        if (!may_know_of(team, site) && memmem(bytes, size, site->team, strlen(site->team)) &&
            !is_not_found(bytes, size))
            violation("something crosses teams: %s is told of %s", team, site->team);
    }
}

static void inspect_request(void *context, const char *world, const char *who) {
    const Cast *cast = context;
    for (size_t i = 0; who[0] && i < cast->site_count; i++)
        if (strcmp(world, cast->sites[i]->world) == 0 && !may_know_of(who, cast->sites[i]))
            violation("something crosses teams: a request of %s reaches %s", who, world);
}

Customs people_customs(Cast *cast) {
    return (Customs){inspect_reply, inspect_request, cast};
}
