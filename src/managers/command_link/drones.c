// Virtual vehicles that no controller drives obey what their modems hear, and answer.
#include "base/memory.h"
#include "managers/command_link/link_state.h"
#include "protocols/drone_words.h"
#include "world/orders.h"

#include <stdio.h>
#include <string.h>

enum { MOST_POINTS = 64, SURVEY_LANES = 5, LONGEST_ANSWER = 32 };

static const double LONGEST_PAUSE = 5; // seconds, in the middle of a line

typedef struct Ear {
    bool under_orders;
    // A line that may go on in its sender's next packet.
    uint32_t speaker;
    uint64_t number;
    double heard;
    size_t length;
    char line[DRONE_LINE_SIZE];
    // Once it has passed on a `tell`, what others say to it goes back to the teller.
    const Device *teller_modem;
    uint32_t teller;
} Ear;

typedef struct {
    CommandLink *link;
    const Fate *fate;
    size_t vehicle;
    Ear *ear;
} Hearing;

bool drone_is_under_orders(const CommandLink *link, uint32_t robot) {
    size_t real = link->world->scene->robot_count;
    return robot >= real && link->ears[robot - real] && link->ears[robot - real]->under_orders;
}

void drone_carry(const World *world, void *link, size_t vehicle, Baggage *baggage) {
    (void)world;
    Ear **ear = &((CommandLink *)link)->ears[vehicle];
    uint8_t under_orders = *ear && (*ear)->under_orders;
    CARRY(baggage, under_orders);
    if (under_orders && !*ear)
        *ear = memory_new(1, sizeof(Ear));
    if (*ear)
        (*ear)->under_orders = under_orders;
}

static size_t plan_survey(Vec3 middle, double width, Vec3 *points) {
    for (size_t i = 0; i < 2 * (size_t)SURVEY_LANES; i++) {
        size_t lane = i / 2;
        double along = (lane + i) % 2 ? 0.5 : -0.5,
               across = (double)lane / (SURVEY_LANES - 1) - 0.5;
        points[i] = vec_along(middle, (Vec3){along, across, 0}, width);
    }
    return 2 * (size_t)SURVEY_LANES;
}

// Gives 0 if there is no room.
static size_t plan_points(const Hearing *hearing, const DroneOrder *told, Vec3 *points) {
    const World *world = hearing->link->world;
    Vehicle *vehicle = &world->fleet->vehicles[hearing->vehicle];
    VehicleState *state = &world->fleet->states[hearing->vehicle];
    Vec3 place = frame_convert(world->scene->frame, told->place);
    if (told->verb == VERB_SURVEY)
        return plan_survey(place, told->amount, points);
    Helm *helm = &state->helm;
    vehicle_end_detour(&vehicle->drone, state);
    size_t kept = told->verb == VERB_THEN && helm->guidance == GUIDE_ROUTE
                      ? helm->route.count - helm->next
                      : 0;
    if (kept >= MOST_POINTS)
        return 0;
    for (size_t i = 0; i < kept; i++)
        points[i] = helm->route.points[helm->next + i];
    points[kept] = told->verb == VERB_HOLD ? state->pose.position : place;
    return kept + 1;
}

static bool steer(const Hearing *hearing, const DroneOrder *told) {
    static const Course courses[] = {
        [VERB_GOTO] = COURSE_WAYPOINTS, [VERB_THEN] = COURSE_WAYPOINTS,
        [VERB_FOLLOW] = COURSE_FOLLOW,  [VERB_HOLD] = COURSE_STATION,
        [VERB_STOP] = COURSE_STOP,      [VERB_SURVEY] = COURSE_WAYPOINTS};
    const World *world = hearing->link->world;
    Vehicle *vehicle = &world->fleet->vehicles[hearing->vehicle];
    Vec3 points[MOST_POINTS];
    Setting speed = {.name = "speed", .value = told->amount};
    Order order = {.course = courses[told->verb], .settings = &speed, .avoid = NAN};
    order.setting_count = told->verb <= VERB_THEN && told->amount > 0;
    if (told->verb == VERB_FOLLOW) {
        order.leader =
            told->name[0] ? told->name : command_link_name(world, hearing->fate->packet->from);
        order.distance = told->amount;
        if (strcmp(order.leader, vehicle->name) == 0)
            return false;
    } else if (told->verb != VERB_STOP &&
               !(order.point_count = plan_points(hearing, told, points))) {
        return false;
    }
    Directive plan;
    if (!plan_order(world, vehicle->squad, vehicle->motion, &order, &plan, &(Error){0}))
        return false;
    Vec3 *kept = order.point_count ? memory_copy(points, order.point_count * sizeof *points) : NULL;
    vehicle_obey(world, hearing->vehicle, &plan, kept);
    if (kept) {
        free(vehicle->route);
        vehicle->route = kept;
    }
    return hearing->ear->under_orders = true;
}

static bool pass_on(const Hearing *hearing, const DroneOrder *told) {
    char line[DRONE_LINE_SIZE + 1];
    Envelope envelope = {.from = hearing->fate->robot,
                         .size = (size_t)snprintf(line, sizeof line, "%s\n", told->rest)};
    if (!address_find(hearing->link->world->scene, told->name, &envelope.to, &(Error){0}))
        return false;
    const ModemSpec *modem = hearing->fate->modem->settings;
    hearing->ear->teller = hearing->fate->packet->from;
    hearing->ear->teller_modem = hearing->fate->modem;
    return link_send_text(hearing->link, envelope, (const uint8_t *)line, modem->turnaround);
}

// Answers to a broadcast take turns, and are timed to arrive one after another however far they
// come.
static double wait_to_answer(const Hearing *hearing) {
    const Fate *fate = hearing->fate;
    const ModemSpec *modem = fate->modem->settings;
    if (fate->packet->to != EVERYONE ||
        (modem->medium != MEDIUM_ACOUSTIC && modem->medium != MEDIUM_OPTICAL))
        return modem->turnaround;
    size_t most = modem->payload < LONGEST_ANSWER ? (size_t)modem->payload : LONGEST_ANSWER;
    double slot = ceil((double)LONGEST_ANSWER / (double)most) * modem_airtime(modem, most) + 0.05;
    return modem->turnaround + 2 * (fate->packet->last_arrival - fate->time) + slot * fate->turn;
}

static double energy_of(const Hearing *hearing) {
    const Fleet *fleet = hearing->link->world->fleet;
    double capacity = fleet->vehicles[hearing->vehicle].squad->model->battery.capacity;
    return capacity > 0 ? fleet->states[hearing->vehicle].charge / capacity : 1;
}

static bool is_master(const Hearing *hearing) {
    const NameList *masters = &((const ModemSpec *)hearing->fate->modem->settings)->masters;
    const char *sender = command_link_name(hearing->link->world, hearing->fate->packet->from);
    for (size_t i = 0; i < masters->count; i++)
        if (strcmp(masters->names[i], sender) == 0)
            return true;
    return masters->count == 0;
}

static void obey(const Hearing *hearing, const DroneOrder *told, OrderReading reading) {
    const Fate *fate = hearing->fate;
    CommandLink *link = hearing->link;
    bool good = reading == ORDER_GOOD && is_master(hearing);
    uint8_t answer[DRONE_LINE_SIZE];
    Envelope envelope = {.from = fate->robot, .to = fate->packet->from, .modem = fate->modem->name};
    if (good && told->verb == VERB_REPORT) {
        Vec3 place =
            frame_convert(link->world->scene->frame, ether_position(link->ether, fate->robot));
        envelope.size = drone_write_report(told, place, energy_of(hearing), answer);
    } else {
        good = good && (told->verb == VERB_TELL ? pass_on : steer)(hearing, told);
        if (good && told->verb == VERB_TELL) // the answer that comes back will say more
            return;
        envelope.size = drone_write_verdict(told, good, answer);
    }
    link_send_text(link, envelope, answer, wait_to_answer(hearing));
}

static void pass_back(const Hearing *hearing, const char *line) {
    const Fate *fate = hearing->fate;
    const Ear *ear = hearing->ear;
    if (!ear->teller_modem || fate->packet->from == ear->teller || fate->packet->to == EVERYONE ||
        strstr(line, ": ")) // it has been passed back once, and must not go round
        return;
    char *text = string_format("%s: %s\n",
                               command_link_name(hearing->link->world, fate->packet->from), line);
    Envelope envelope = {fate->robot, ear->teller, ear->teller_modem->name, PURPOSE_DATA,
                         strlen(text)};
    link_send_text(hearing->link, envelope, (const uint8_t *)text, 0);
    free(text);
}

static void end_line(const Hearing *hearing) {
    Ear *ear = hearing->ear;
    size_t length = ear->length;
    ear->length = 0;
    if (length == 0 || length == DRONE_LINE_SIZE)
        return;
    ear->line[length] = '\0';
    DroneOrder told;
    OrderReading reading = drone_order_parse(ear->line, &told);
    if (reading)
        obey(hearing, &told, reading);
    else
        pass_back(hearing, ear->line);
}

// If a packet between was lost, two ends must not be joined into an order that nobody gave.
static void hear_text(const Hearing *hearing) {
    const Packet *packet = hearing->fate->packet;
    const ModemSpec *speaker = packet->modem->settings;
    Ear *ear = hearing->ear;
    if (ear->speaker != packet->sender || packet->number != ear->number + 1 ||
        packet->posted > ear->heard + LONGEST_PAUSE)
        ear->length = 0;
    ear->speaker = packet->sender;
    ear->number = packet->number;
    ear->heard = packet->end;
    for (const uint8_t *byte = packet->bytes; byte < packet->bytes + packet->size; byte++) {
        if (*byte == '\n' || *byte == '\r' || *byte == '\0')
            end_line(hearing);
        else if (ear->length < DRONE_LINE_SIZE)
            ear->line[ear->length++] = (char)*byte;
    }
    if (packet->size < (size_t)speaker->payload)
        end_line(hearing);
}

void drone_hear(CommandLink *link, const Fate *fate) {
    const Vehicle *vehicle = link_vehicle(link, fate->robot);
    if (!vehicle || vehicle->driver || vehicle->away ||
        !((const ModemSpec *)fate->modem->settings)->obeys)
        return;
    size_t index = fate->robot - link->world->scene->robot_count;
    if (!link->ears[index])
        link->ears[index] = memory_new(1, sizeof(Ear));
    Hearing hearing = {link, fate, index, link->ears[index]};
    DroneOrder told;
    if (drone_order_is_packed(fate->packet->bytes, fate->packet->size))
        obey(&hearing, &told, drone_order_unpack(fate->packet->bytes, &told));
    else
        hear_text(&hearing);
}
