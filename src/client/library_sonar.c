// Fusing the pings of multibeam, imaging, side-scan and profiling sonars.
#include "base/clock.h"
#include "base/text.h"
#include "client/library.h"
#include "net/route.h"
#include "net/sonar_messages.h"
#include "synth/sonar_fusion.h"
#include "synth/sonar_samples.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct gpool_sonar {
    LibraryPart part;
    gpool_client *client;
    char name[NAME_SIZE];
    SonarKind kind;
    SonarLayout usual;
    double latency, deadline;
    bool wants_real;
    gpool_sonar_info info;
    double bearings[MOST_BEAMS];
    SonarMemory memory;

    enum { IDLE, WAITING, READY } state;
    uint64_t request; // the last that is unanswered, or 0
    double sent, due;
    SonarPing ping;
    SonarReal real;
    bool has_real;
    SampleOrder order;
    SonarPingDraft draft;

    size_t capacity;                           // in samples
    uint8_t *samples, *before, *fused, *ghost; // one block
    double ranges[MOST_BEAMS];
    gpool_source sources[MOST_BEAMS];
    gpool_sonar_result result;
};

static void settle_stale(gpool_sonar *self, StaleCause cause) {
    self->state = READY;
    self->info.stale++;
    self->result.stale = STALE_CAUSE_NAMES[cause];
    if (!self->has_real)
        self->result.picture = NULL;
    for (size_t i = 0; self->result.ranges && i < self->ping.layout.beams; i++) {
        // A bench's "clear" is only a placeholder.
        bool says_nothing =
            self->ping.fusion == FUSION_VIRTUAL && !reading_is_hit(self->real.ranges[i]);
        self->ranges[i] = says_nothing ? READING_INVALID : self->real.ranges[i];
        self->sources[i] = GPOOL_SOURCE_STALE;
    }
}

static void settle(gpool_sonar *self, const SonarEcho *echo) {
    const SonarLayout *layout = &self->ping.layout;
    self->state = READY;
    self->result.ghost =
        memcpy(self->ghost, echo->levels, layout->beams * (layout->bins ? layout->bins : 1));
    if (layout->bins > 0) {
        sonar_fuse_picture(&self->ping, &self->real, echo, self->fused);
        samples_from_levels(self->order, self->ping.fusion == FUSION_VIRTUAL ? NULL : self->before,
                            self->fused, self->samples);
        return;
    }
    Fused fused[MOST_BEAMS];
    bool has_pool = self->client->connection.session.robot.pool.shape != POOL_NONE;
    sonar_fuse_ranges(&self->ping, &self->real, echo, has_pool, fused);
    for (size_t i = 0; i < layout->beams; i++) {
        self->ranges[i] = fused[i].range;
        self->sources[i] = (gpool_source)fused[i].source;
    }
}

static void take_reply(LibraryPart *part, const Gpool__Reply *reply) {
    gpool_sonar *self = (gpool_sonar *)part;
    if (reply->id != self->request)
        return;
    self->request = 0;
    bool answered = reply->body_case == GPOOL__REPLY__BODY_SONAR_ECHO;
    if (answered)
        self->wants_real = reply->sonar_echo->wants_real;
    if (self->state != WAITING)
        return;
    SonarEcho echo;
    if (answered && read_sonar_echo(reply->sonar_echo, &self->ping, &echo)) {
        self->result.revision = reply->revision;
        settle(self, &echo);
        return;
    }
    bool crowded = reply->body_case == GPOOL__REPLY__BODY_REFUSAL &&
                   (reply->refusal->cause == CAUSE(BUSY) || reply->refusal->cause == CAUSE(QUOTA));
    settle_stale(self, crowded ? STALE_OVERFLOW : STALE_NO_WORLD);
}

static double expire(LibraryPart *part, double now) {
    gpool_sonar *self = (gpool_sonar *)part;
    if (self->state == WAITING && now >= self->due)
        settle_stale(self, STALE_LATE);
    return self->state == WAITING ? self->due : INFINITY;
}

static void free_sonar(LibraryPart *part) {
    free(((gpool_sonar *)part)->samples);
    free(part);
}

static const Gpool__Sonar *pick_sonar(const Gpool__Sonars *listed, const char *name, Error *error) {
    const char *names[MOST_SENSORS + 1] = {0};
    for (size_t i = 0; i < listed->n_sonars && i < MOST_SENSORS; i++)
        names[i] = listed->sonars[i]->name;
    int index = !names[0] ? -1 : name ? text_find(name, names) : 0;
    if (index >= 0)
        return listed->sonars[index];
    char advice[512] = "the scene gives it none";
    if (names[0])
        text_suggest(name, names, advice, sizeof advice);
    error_set(error, ERROR_INPUT, "the robot has no imaging sonar '%s'; %s", name ? name : "",
              advice);
    return NULL;
}

static bool take_description(gpool_sonar *self, const Gpool__Sonar *listed, Error *error) {
    self->kind = (SonarKind)listed->kind;
    if ((unsigned)self->kind >= SONAR_KINDS || !name_copy(self->name, listed->name))
        return FAIL(error, ERROR_INPUT, "this version does not know that kind of sonar");
    if (!read_sonar_layout(listed->layout, self->kind, &self->usual, error))
        return false;
    for (size_t i = 0; i < self->usual.beams; i++)
        self->bearings[i] = self->usual.bearings[i];
    self->latency = listed->latency;
    self->info = (gpool_sonar_info){.name = self->name,
                                    .type = SONAR_KIND_NAMES[self->kind],
                                    .beams = self->usual.beams,
                                    .bins = self->usual.bins,
                                    .bearings = self->bearings,
                                    .min = listed->min,
                                    .max = self->usual.end,
                                    .rate = listed->rate};
    return true;
}

gpool_status gpool_sonar_open(gpool_client *client, const char *name, double deadline,
                              double timeout, gpool_sonar **sonar) {
    *sonar = NULL;
    if (!client->synthesizer || !(deadline > 0 && deadline < INFINITY))
        return library_misuse(client, "join first, and give a deadline above zero");
    gpool_status status = library_call(client, ASK(NULL, LIST_SONARS, NULL, SONARS), timeout);
    if (status != GPOOL_OK)
        return status;
    const Gpool__Sonars *listed = client->connection.answer->sonars;
    const Gpool__Sonar *chosen = pick_sonar(listed, name, &client->error);
    gpool_sonar *self = chosen ? calloc(1, sizeof *self) : NULL;
    if (chosen && !self)
        error_set(&client->error, ERROR_INPUT, "out of memory");
    if (!self || !take_description(self, chosen, &client->error)) {
        free(self);
        return GPOOL_BAD_INPUT;
    }
    self->part = (LibraryPart){take_reply, expire, free_sonar, client->parts};
    self->client = client;
    self->deadline = deadline;
    self->wants_real = listed->wants_real;
    sonar_memory_start(&self->memory);
    client->parts = &self->part;
    *sonar = self;
    return GPOOL_OK;
}

const gpool_sonar_info *gpool_sonar_describe(const gpool_sonar *sonar) {
    return &sonar->info;
}

static bool read_layout(const gpool_sonar *self, const gpool_sonar_ping *given, SonarLayout *layout,
                        Error *error) {
    *layout = self->usual;
    layout->beams = given->beams ? given->beams : layout->beams;
    layout->bins = given->bins ? given->bins : layout->bins;
    layout->start = given->start;
    layout->end = given->end != 0 ? given->end : layout->end;
    if (!given->bearings && layout->beams != self->usual.beams && layout->beams <= MOST_BEAMS) {
        if (self->kind == SONAR_SIDESCAN || self->usual.beams == 1)
            return FAIL(error, ERROR_INPUT,
                        "the ping has %zu beams and the scene's '%s' has %zu; give their bearings",
                        layout->beams, self->name, self->usual.beams);
        sonar_layout_spread(layout, sonar_layout_fov(&self->usual));
    }
    for (size_t i = 0; given->bearings && i < layout->beams && i < MOST_BEAMS; i++)
        layout->bearings[i] = (float)given->bearings[i];
    return sonar_layout_check(layout, self->kind, error);
}

static bool check_data(const gpool_sonar_ping *given, const SonarLayout *layout, Error *error) {
    if (!isfinite(given->time) || (given->bits != 8 && given->bits != 16))
        return FAIL(error, ERROR_INPUT, "give the ping a finite time, and 8 or 16 bits");
    size_t size = layout->beams * (layout->bins ? layout->bins * given->bits / 8 : sizeof(double));
    if (!given->data || given->data_size == size)
        return true;
    if (layout->bins == 0)
        return FAIL(error, ERROR_INPUT, "the ranges have %zu bytes, but %zu doubles take %zu",
                    given->data_size, layout->beams, size);
    return FAIL(error, ERROR_INPUT,
                "the picture has %zu bytes, but %zu beams of %zu bins of %u bits take %zu",
                given->data_size, layout->beams, layout->bins, given->bits, size);
}

static bool make_room(gpool_sonar *self, const SonarLayout *layout, Error *error) {
    size_t count = layout->beams * (layout->bins ? layout->bins : 1);
    if (count <= self->capacity)
        return true;
    uint8_t *block = realloc(self->samples, 5 * count);
    if (!block)
        return FAIL(error, ERROR_INPUT, "out of memory");
    self->capacity = count;
    self->samples = block;
    self->before = block + 2 * count;
    self->fused = block + 3 * count;
    self->ghost = block + 4 * count;
    return true;
}

static void take_data(gpool_sonar *self, const gpool_sonar_ping *given) {
    const SonarLayout *layout = &self->ping.layout;
    self->has_real = given->data;
    self->order = (SampleOrder){layout->beams, layout->bins, given->bits == 16, given->by_range};
    self->result =
        (gpool_sonar_result){.time = given->time, .beams = layout->beams, .bins = layout->bins};
    if (layout->bins > 0) {
        self->result.picture = self->samples;
        self->result.picture_size = layout->beams * layout->bins * given->bits / 8;
        self->real.levels = self->before;
        if (given->data)
            samples_to_levels(self->order, memmove(self->samples, given->data, given->data_size),
                              self->before);
        return;
    }
    self->result.ranges = self->ranges;
    self->result.sources = self->sources;
    const SensorSpec limits = {.min = self->info.min, .max = layout->end};
    for (size_t i = 0; i < layout->beams; i++)
        self->real.ranges[i] =
            reading_from_number(given->data ? ((const double *)given->data)[i] : NAN, &limits);
}

static StaleCause ask_world(gpool_sonar *self, double now) {
    Session *session = &self->client->connection.session;
    if (!session->joined) {
        self->request = 0;
        return STALE_NO_WORLD;
    }
    // Pings never queue up behind one that is late.
    if (self->request && now < self->sent + self->deadline + 1)
        return STALE_OVERFLOW;
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.id = library_request_id(self->client);
    request.body_case = GPOOL__REQUEST__BODY_SONAR_PING;
    request.sonar_ping = draft_sonar_ping(&self->draft, self->name, &self->ping,
                                          self->wants_real && self->has_real ? &self->real : NULL);
    self->sent = now;
    self->request = session_send(session, &request, now) ? request.id : 0;
    return self->request ? STALE_NOT : STALE_NO_WORLD;
}

gpool_status gpool_sonar_submit(gpool_sonar *sonar, const gpool_sonar_ping *ping) {
    gpool_sonar *self = sonar;
    Error *error = &self->client->error;
    gpool_sonar_ping given = GPOOL_SONAR_PING_DEFAULTS;
    if (self->state != IDLE)
        return library_misuse(self->client, "collect the last ping with gpool_sonar_next_result");
    if (!ping)
        return library_misuse(self->client, "give a ping");
    if (!library_take_struct(self->client, &given, ping, "GPOOL_SONAR_PING_DEFAULTS"))
        return GPOOL_BAD_INPUT;
    SonarLayout *layout = &self->ping.layout;
    if (!read_layout(self, &given, layout, error) || !check_data(&given, layout, error) ||
        !make_room(self, layout, error))
        return GPOOL_BAD_INPUT;
    double now = clock_now();
    take_data(self, &given);
    Placement place = synthesizer_place(self->client->synthesizer, given.time - self->latency, now);
    self->ping.time = given.time;
    self->ping.number = self->info.pings++;
    self->ping.pose = place.pose;
    self->ping.doubt = place.to_walls;
    FusionMode mode =
        place.stale ? synthesizer_robot_mode(self->client->synthesizer) : place.fusion;
    self->ping.fusion = given.data ? mode : FUSION_VIRTUAL;
    sonar_memory_note(&self->memory, &self->usual, &self->ping,
                      (SonarGuard){place.guard, place.speed, self->latency}, &self->real);
    self->state = WAITING;
    self->due = now + self->deadline;
    StaleCause cause = place.stale ? place.stale : ask_world(self, now);
    if (cause)
        settle_stale(self, cause);
    return GPOOL_OK;
}

const gpool_sonar_result *gpool_sonar_next_result(gpool_sonar *sonar) {
    if (sonar->state != READY)
        return NULL;
    sonar->state = IDLE;
    return &sonar->result;
}

static bool is_settled(const void *sonar) {
    return ((const gpool_sonar *)sonar)->state != WAITING;
}

const gpool_sonar_result *gpool_sonar_fuse(gpool_sonar *sonar, const gpool_sonar_ping *ping) {
    gpool_client *client = sonar->client;
    gpool_process(client);
    sonar->state = IDLE;
    if (gpool_sonar_submit(sonar, ping) != GPOOL_OK)
        return NULL;
    library_process_until(client, is_settled, sonar, INFINITY);
    return gpool_sonar_next_result(sonar);
}
