#include "borders/strait.h"

#include "base/memory.h"
#include "host/bundle.h"
#include "support/suite.h"

static char *const NAMES[SHORES] = {"south", "north"};
static const Route UNIVERSE = {1, .badge.connection = UINT64_MAX};
static const Route CONTROLLER = {1, .badge = {.connection = 7, .person = 7}};

static bool happens(Strait *strait, double share) {
    return random_between(&strait->random, 0, 1) < share;
}

static void post(Strait *strait, size_t shore, bool inward, const uint8_t *bytes, size_t size) {
    size_t copies = happens(strait, strait->loss) ? 0 : 1 + happens(strait, strait->repeats);
    strait->lost += copies == 0;
    strait->repeated += copies == 2;
    for (size_t i = 0; i < copies; i++) {
        if (strait->count == MOST_IN_FLIGHT)
            ck_abort_msg("the messages pile up");
        double delay = strait->latency + random_between(&strait->random, 0, strait->jitter);
        strait->flying[strait->count++] = (InFlight){strait->now + delay * (i ? 5 : 1), shore, size,
                                                     inward, memory_copy(bytes, size)};
    }
}

static bool from_world(void *context, const Route *route, const uint8_t *bytes, size_t size) {
    Shore *shore = context;
    if (route->badge.connection == UINT64_MAX) {
        post(shore->strait, (size_t)(shore - shore->strait->shores), false, bytes, size);
    } else {
        gpool__reply__free_unpacked(shore->reply, NULL);
        shore->reply = gpool__reply__unpack(NULL, size, bytes);
    }
    return true;
}

static uint8_t *pack(Gpool__Request request, size_t *size) {
    request.version = GPOOL__PROTOCOL__PROTOCOL_VERSION;
    uint8_t *bytes = memory_new(gpool__request__get_packed_size(&request), 1);
    *size = gpool__request__pack(&request, bytes);
    return bytes;
}

static uint8_t *pack_news(Gpool__BorderNews *news, size_t *size) {
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.body_case = GPOOL__REQUEST__BODY_BORDER_NEWS;
    request.border_news = news;
    return pack(request, size);
}

static void from_ledger(void *context, size_t shore, Gpool__BorderNews *news) {
    Strait *strait = context;
    size_t size = 0;
    uint8_t *bytes = pack_news(news, &size);
    if (strait->shores[shore].host)
        post(strait, shore, true, bytes, size);
    free(bytes);
}

static void hand_in(Shore *shore, const Route *route, uint8_t *bytes, size_t size) {
    host_receive(shore->host, route, bytes, size, shore->strait->now + shore->clock);
    free(bytes);
}

void strait_tell(Strait *strait, size_t shore, Gpool__BorderNews *news) {
    size_t size = 0;
    uint8_t *bytes = pack_news(news, &size);
    hand_in(&strait->shores[shore], &UNIVERSE, bytes, size);
}

static void describe(Strait *strait, size_t own) {
    Shore *shore = &strait->shores[own];
    gpool__region__init(&shore->told);
    shore->told.own = (uint32_t)own;
    shore->told.run = ++strait->runs;
    shore->told.n_provinces = SHORES;
    shore->told.provinces = scratch_new(&shore->scratch, SHORES, sizeof(void *));
    for (size_t i = 0; i < SHORES; i++) {
        Gpool__Province *province = shore->told.provinces[i] =
            scratch_new(&shore->scratch, 1, sizeof *province);
        gpool__province__init(province);
        province->name = NAMES[i];
        province->first_file = i != own;
        province->file_count = 1;
        province->n_frontiers = 1;
        province->frontiers = &strait->frontier_lists[i];
        shore->files[i != own] = &strait->shores[i].file;
    }
    ledger_restart(&strait->ledger, own, &shore->told, &shore->scratch);
    gpool__world_start__init(&shore->start);
    shore->start.folder = (char *)scratch_path(".");
    shore->start.n_files = SHORES;
    shore->start.files = shore->files;
    shore->start.region = &shore->told;
    shore->start.tick = 1234 * own; // so that the worlds' clocks differ
}

void strait_start(Strait *strait, size_t index) {
    Shore *shore = &strait->shores[index];
    describe(strait, index);
    Error error = {0};
    shore->scene = bundle_open_scene(shore->files, 1, shore->start.folder, &error);
    ck_assert_msg(shore->scene, "%s", error.text);
    shore->region = region_open(shore->scene, &shore->start);
    shore->world = world_new(shore->region->scene, &NOTIFY_STDERR, &error);
    ck_assert_msg(shore->world, "%s", error.text);
    shore->host = host_new(shore->world, &shore->start, (RoutedOutlet){from_world, shore},
                           strait->now + shore->clock, &error);
    border_open(shore->host, shore->region);
    strait_tell(strait, index, &(Gpool__BorderNews)GPOOL__BORDER_NEWS__INIT);
}

// As in a universe, nothing of an old run is heard, and it hears nothing more.
void strait_kill(Strait *strait, size_t index) {
    Shore *shore = &strait->shores[index];
    host_free(shore->host);
    world_free(shore->world);
    region_free(shore->region);
    scene_free(shore->scene);
    scratch_clear(&shore->scratch);
    gpool__reply__free_unpacked(shore->reply, NULL);
    shore->scratch = (Scratch){0};
    shore->host = NULL;
    shore->reply = NULL;
    for (size_t i = strait->count; i-- > 0;) {
        if (strait->flying[i].shore == index) {
            free(strait->flying[i].bytes);
            strait->flying[i] = strait->flying[--strait->count];
        }
    }
}

Strait *strait_new(const char *south, const char *north) {
    Strait *strait = memory_new(1, sizeof *strait);
    strait->now = 100;
    strait->random.state = 1;
    strait->ledger = (Ledger){SHORES, from_ledger, .context = strait};
    for (size_t i = 0; i < SHORES; i++) {
        Shore *shore = &strait->shores[i];
        shore->strait = strait;
        shore->clock = 4321.0013 * (double)i;
        memset(shore->hash, i ? 'b' : 'a', HASH_TEXT_SIZE - 1);
        char *text = string_format("format: 1\n%s\n", i == SOUTH ? south : north);
        scratch_text(shore->hash, text);
        free(text);
        gpool__file__init(&shore->file);
        shore->file.name = NAMES[i];
        shore->file.hash = shore->hash;
        Gpool__Frontier *frontier = strait->frontier_lists[i] = &strait->frontiers[i];
        gpool__frontier__init(frontier);
        frontier->neighbour = NAMES[!i];
        frontier->side = i == SOUTH ? GPOOL__FRONTIER__SIDE__NORTH : GPOOL__FRONTIER__SIDE__SOUTH;
    }
    for (size_t i = 0; i < SHORES; i++)
        strait_start(strait, i);
    return strait;
}

void strait_free(Strait *strait) {
    for (size_t i = 0; i < SHORES; i++)
        if (strait->shores[i].host)
            strait_kill(strait, i);
    ledger_clear(&strait->ledger);
    free(strait);
}

static void deliver(Strait *strait, InFlight message) {
    if (message.inward) {
        hand_in(&strait->shores[message.shore], &UNIVERSE, message.bytes, message.size);
        return;
    }
    Gpool__Reply *reply = gpool__reply__unpack(NULL, message.size, message.bytes);
    ledger_take(&strait->ledger, message.shore, reply->dispatch, strait->now);
    gpool__reply__free_unpacked(reply, NULL);
    free(message.bytes);
}

void strait_tick(Strait *strait) {
    strait->now += STRAIT_TICK;
    for (Shore *shore = strait->shores; shore < strait->shores + SHORES; shore++)
        if (shore->host)
            host_advance(shore->host, strait->now + shore->clock);
    for (size_t i = 0; i < strait->count;) {
        InFlight message = strait->flying[i];
        if (message.due > strait->now + 1e-9) {
            i++;
            continue;
        }
        strait->flying[i] = strait->flying[--strait->count];
        deliver(strait, message);
    }
}

void strait_run(Strait *strait, double seconds) {
    for (long ticks = lround(seconds / STRAIT_TICK); ticks > 0; ticks--)
        strait_tick(strait);
}

void strait_ask(Strait *strait, size_t shore, Gpool__Request request) {
    size_t size = 0;
    request.id = 1;
    uint8_t *bytes = pack(request, &size);
    hand_in(&strait->shores[shore], &CONTROLLER, bytes, size);
}

size_t shore_index(const Shore *shore, const char *vehicle) {
    size_t index = 0;
    if (!scene_find_vehicle(shore->world->scene, vehicle, &index))
        ck_abort_msg("there is no vehicle '%s'", vehicle);
    return index;
}

Shore *strait_holder(Strait *strait, const char *vehicle) {
    Shore *holder = NULL;
    for (Shore *shore = strait->shores; shore < strait->shores + SHORES; shore++) {
        if (!shore->host || shore->world->fleet->vehicles[shore_index(shore, vehicle)].away)
            continue;
        if (holder)
            ck_abort_msg("'%s' is doubled at %.3f s", vehicle, strait->now);
        holder = shore;
    }
    return holder;
}
