// Positions from questions and their answers, which are packets like any other. A modem knows only
// times and directions, and takes sound to go straight at one speed, so the water bends its fixes.
#include "base/memory.h"
#include "base/random.h"
#include "managers/command_link/ether_state.h"

enum { QUESTION_BYTES = 4 };

// Seconds that the asker waits beyond the latest that an answer should come.
static const double GRACE = 1;

typedef struct Ranging {
    bool concluded;
    size_t count, answers;
    double slot; // between the beacons' answers
    uint32_t beacons[MOST_BEACONS];
    Vec3 places[MOST_BEACONS];   // when they were asked
    double ranges[MOST_BEACONS]; // NaN until the answer
    // Sums over the answers, of the instants that the ranges hold for and of the truth then.
    double times;
    Vec3 truths;
} Ranging;

size_t question_size(const ModemSpec *modem) {
    return modem->payload < QUESTION_BYTES ? (size_t)modem->payload : QUESTION_BYTES;
}

static size_t turn_of(const Ranging *ranging, uint32_t robot) {
    size_t turn = 0;
    while (turn < ranging->count && ranging->beacons[turn] != robot)
        turn++;
    return turn;
}

bool question_is_for(const Packet *question, uint32_t robot) {
    return turn_of(question->ranging, robot) < question->ranging->count;
}

uint32_t question_beacon(const Packet *question, size_t index) {
    return question->ranging->beacons[index];
}

// Wherever the asker is, two round trips differ by at most twice the way between the two beacons.
void fix_begin(Ether *ether, Modem *modem, Packet *question) {
    const Scene *scene = ether->setup.scene;
    const ModemSpec *spec = modem->spec;
    Ranging *ranging = question->ranging = memory_new(1, sizeof *ranging);
    ranging->count = question->purpose == PURPOSE_LBL ? spec->beacons.count : 1;
    ranging->beacons[0] = question->to;
    double span = 0, answering = 0;
    for (size_t i = 0; i < ranging->count; i++) {
        if (question->purpose == PURPOSE_LBL)
            address_find(scene, spec->beacons.names[i], &ranging->beacons[i], &(Error){0});
        const Device *device = address_listener(scene, ranging->beacons[i], spec);
        const ModemSpec *beacon = device->settings;
        ranging->places[i] = modem_position(ether, ether_modem(ether, ranging->beacons[i], device));
        ranging->ranges[i] = NAN;
        answering = greater(answering, beacon->turnaround + beacon->latency +
                                           modem_airtime(beacon, question_size(beacon)));
        for (size_t k = 0; k < i; k++)
            span = greater(span, vec_distance(ranging->places[i], ranging->places[k]));
    }
    ranging->slot = answering + 2.1 * span / question->speed;
    double wait =
        2 * spec->range / question->speed + (double)ranging->count * ranging->slot + GRACE;
    agenda_add(&ether->agenda,
               (Due){question->end + wait, DUE_FIX, question->sender, packet_retain(question), 0});
}

static void answer(Ether *ether, Modem *modem, Packet *question) {
    Packet *packet = packet_new(ether, modem,
                                &(Envelope){.to = question->from, .purpose = PURPOSE_ANSWER}, NULL);
    packet->question = packet_retain(question);
    packet->heard = ether->now;
    const Ranging *ranging = question->ranging;
    double wait = modem->spec->turnaround + (double)turn_of(ranging, modem->robot) * ranging->slot;
    agenda_add(&ether->agenda, (Due){ether->now + wait, DUE_POSTING, packet->sender, packet, 0});
}

static void tell_fix(Ether *ether, const Modem *modem, Packet *question, Loss cause,
                     const Fix *fix) {
    Fate fate = fate_at(ether, modem, cause ? FATE_NO_FIX : FATE_FIX, cause, question);
    if (!cause)
        fate.fix = *fix;
    question->ranging->concluded = true;
    ether->setup.tell(ether->setup.context, &fate);
}

static Fix fix_by_direction(const Modem *modem, Vec3 here, const Packet *packet,
                            const Arrival *arrival, double range, Random *random) {
    if (!modem->spec->usbl)
        return (Fix){{NAN, NAN, NAN}, range, packet->start, NAN};
    // An array measures phases, which noise blurs: by about one over the signal's amplitude.
    double blur = isnan(arrival->snr) ? 0 : power_of_decibels(-arrival->snr / 2) / PI;
    double sigma = hypot(modem->spec->bearing_error, blur);
    Vec3 apart = vec_sub(packet->origin, here);
    Quat towards = quat_from_rpy((Vec3){0, -arrival->dip, atan2(apart.y, apart.x)});
    double right = sigma * random_normal(random), down = sigma * random_normal(random);
    Vec3 position = vec_along(here, quat_rotate(towards, vec_unit((Vec3){1, right, down})), range);
    return (Fix){position, range, packet->start, vec_distance(position, packet->origin)};
}

void fix_hear(Ether *ether, Modem *modem, Packet *packet, const Arrival *arrival) {
    Packet *question = packet->question;
    if (!question) {
        answer(ether, modem, packet);
        return;
    }
    Ranging *ranging = question->ranging;
    if (ranging->concluded)
        return;
    const ModemSpec *spec = modem->spec;
    Vec3 here = vec_along(modem_position(ether, modem), modem->presence.velocity,
                          arrival->start - ether->now);
    double speed = spec->sound_speed > 0 ? spec->sound_speed : question->speed;
    double round_trip = arrival->start - question->end - (packet->start - packet->heard);
    Random random = {random_mix(~packet->seed, modem->seed)};
    double range = greater(speed * round_trip / 2 + spec->range_error * random_normal(&random), 0);
    if (question->purpose == PURPOSE_USBL) {
        Fix fix = fix_by_direction(modem, here, packet, arrival, range, &random);
        tell_fix(ether, modem, question, LOSS_NONE, &fix);
        return;
    }
    ranging->ranges[turn_of(ranging, packet->from)] = range;
    ranging->times += (question->start + arrival->start) / 2;
    ranging->truths = vec_add(ranging->truths, vec_between(question->origin, here, 0.5));
    if (++ranging->answers == ranging->count)
        fix_conclude(ether, modem, question);
}

// Least squares at a known depth. The squared ranges, each less their mean, are linear in the
// position, and Gauss-Newton steps then weigh them alike.
static bool trilaterate(const Ranging *ranging, Vec3 *position) {
    Vec3 middle = {0};
    for (size_t i = 0; i < ranging->count; i++)
        if (!isnan(ranging->ranges[i]))
            middle = vec_along(middle, ranging->places[i], 1 / (double)ranging->answers);
    *position = (Vec3){middle.x, middle.y, position->z};
    for (int round = 0; round < 4; round++) {
        double xx = 0, xy = 0, yy = 0, x = 0, y = 0;
        for (size_t i = 0; i < ranging->count; i++) {
            if (isnan(ranging->ranges[i]))
                continue;
            Vec3 row = vec_sub(*position, ranging->places[i]);
            double range = ranging->ranges[i], length = vec_length(row);
            double miss = round == 0 ? (range * range - length * length) / 2 : range - length;
            row = round == 0 ? row : vec_unit(row);
            xx += row.x * row.x, xy += row.x * row.y, yy += row.y * row.y;
            x += row.x * miss, y += row.y * miss;
        }
        double determinant = xx * yy - xy * xy;
        if (!(determinant > 1e-6 * (xx + yy) * (xx + yy)))
            return round > 0;
        position->x += (yy * x - xy * y) / determinant;
        position->y += (xx * y - xy * x) / determinant;
    }
    return true;
}

void fix_conclude(Ether *ether, Modem *modem, Packet *question) {
    const Ranging *ranging = question->ranging;
    if (ranging->concluded)
        return;
    if (ranging->answers < 3) {
        tell_fix(ether, modem, question, LOSS_NO_ANSWER, NULL);
        return;
    }
    Vec3 truth = vec_scale(ranging->truths, 1 / (double)ranging->answers);
    Fix fix = {
        .position.z = truth.z, .range = NAN, .time = ranging->times / (double)ranging->answers};
    bool solved = trilaterate(ranging, &fix.position);
    fix.error = vec_distance(fix.position, truth);
    tell_fix(ether, modem, question, solved ? LOSS_NONE : LOSS_GEOMETRY, &fix);
}
