#include "simulation/judge.h"

#include "simulation/rules.h"

// The bridge leaves its link unread while it owes this many replies, or more.
enum { CROWD = 32, MOST_OWED = 2 * MOST_REPORTS };
static const double PROMPTLY = 0.0005; // seconds, for the turns of the kernel
static const double HIT_LASTS = 2, ROUNDING = 0.002;

// What the bridge has been told by one sensor. Its times are on the clock of the samples, which is
// the robot's, or the bridge's where poses come apart.
typedef struct {
    double last_hit, hit_time;
    double run_on;     // how far that clock has gone forwards since, whatever it went back
    double hit_given;  // true time
    double valid_time; // of its last reading that was not invalid
    double valid_given;
} Memory;

typedef struct {
    size_t number;
    double given, due;
    bool needs_pose; // none has come within the time-out
    Reading readings[MOST_RANGERS];
} Debt;

struct Judge {
    Site *site;
    bool has_begun;
    int64_t stamp; // the last that it was given
    double time;
    double stepped;     // when that clock last did anything but tick; true time
    double pose_given;  // on the bridge's clock
    double crowd_eased; // when it last owed a crowd; true time
    Memory memories[MOST_RANGERS];
    size_t first, count;
    Debt *debts[MOST_OWED];
    Debt *answered; // and not yet judged
};

Judge *judge_new(Site *site) {
    Judge *judge = RUN_NEW(Judge);
    judge->site = site;
    judge->pose_given = -INFINITY;
    for (size_t i = 0; i < MOST_RANGERS; i++)
        judge->memories[i].last_hit = INFINITY;
    return judge;
}

static void follow_clock(Judge *judge, const Report *report) {
    const Robot *robot = &judge->site->robot;
    int64_t ticks = report->stamp - judge->stamp;
    double step = robot->pose_cable ? task_clock() - judge->time
                                    : (double)(robot->speaks_text ? ticks : (int32_t)ticks) / 1000;
    if (!judge->has_begun || step < 0 || step > 60)
        judge->stepped = true_time();
    judge->has_begun = true;
    judge->stamp = report->stamp;
    judge->time += step;
    for (size_t i = 0; i < MOST_RANGERS; i++)
        judge->memories[i].run_on += greater(0, step);
}

// After a step of the clock, the bridge may remember a hit for longer, but never for less.
static Bracket recent_hit(const Judge *judge, const Memory *memory) {
    double age = judge->time - memory->hit_time;
    bool must = memory->run_on < HIT_LASTS - ROUNDING || (age >= 0 && age < HIT_LASTS - ROUNDING);
    bool may = must || age < HIT_LASTS + ROUNDING || judge->stepped > memory->hit_given;
    return (Bracket){may ? memory->last_hit : INFINITY, must ? memory->last_hit : INFINITY};
}

// The bridge knows the speed and the time since the last reading only when all has been calm.
static Bracket widened_guard(const Judge *judge, const Memory *memory) {
    const Site *site = judge->site;
    if (site->robot.pose_cable || memory->valid_given < site->times->calm + 1.5)
        return (Bracket){site->guard, INFINITY};
    double swum = site->robot.speed * (judge->time - memory->valid_time);
    return (Bracket){site->guard + 0.9 * swum, site->guard + 1.1 * swum};
}

static Reading remember(Judge *judge, size_t sensor, double real) {
    Memory *memory = &judge->memories[sensor];
    Reading reading = {.site = judge->site,
                       .ranger = &judge->site->layout.rangers[sensor],
                       .given = true_time(),
                       .real = real,
                       .last_hit = memory->last_hit,
                       .recent_hit = recent_hit(judge, memory),
                       .guard = widened_guard(judge, memory)};
    if (reading_is_hit(real))
        *memory = (Memory){.last_hit = real, .hit_time = judge->time, .hit_given = true_time()};
    if (!isnan(real)) {
        memory->valid_time = judge->time;
        memory->valid_given = true_time();
    }
    return reading;
}

void judge_report_given(void *context, const Message *message) {
    Site *site = context;
    Judge *judge = site->judge;
    const Report *report = &site->robot.reports[message->number];
    trace("is given report %zu, stamped %.3f", (size_t)message->number,
          (double)report->stamp / 1000);
    follow_clock(judge, report);
    if (report->has_pose)
        judge->pose_given = task_clock();
    if (judge->crowd_eased > message->due)
        count(LINK_CROWDED);
    Debt *debt = judge->debts[judge->count++] = RUN_NEW(Debt);
    debt->number = message->number;
    debt->given = true_time();
    debt->due = greater(message->due, judge->crowd_eased) + site->deadline;
    debt->needs_pose = task_clock() > judge->pose_given + site->pose_timeout + PROMPTLY;
    for (size_t i = 0; i < site->layout.ranger_count; i++)
        if (report->sampled[i])
            debt->readings[i] = remember(judge, i, report->ranges[i]);
}

void judge_pose_given(void *context, const Message *message) {
    (void)message;
    ((Site *)context)->judge->pose_given = task_clock();
}

static void judge_lateness(const Debt *debt) {
    if (true_time() > debt->due + PROMPTLY)
        violation("report %zu is not answered in time: it is %.1f ms past its deadline",
                  debt->number, (true_time() - debt->due) * 1000);
}

void judge_reply_written(void *context, const uint8_t *bytes, size_t size) {
    Site *site = context;
    Judge *judge = site->judge;
    Debt *debt = judge->first < judge->count ? judge->debts[judge->first] : NULL;
    Fused answers[MOST_RANGERS] = {0};
    if (!debt || judge->answered || !robot_read_reply(site, debt->number, bytes, size, answers)) {
        violation("not answered exactly once: a reply is not to the oldest report that awaits one");
        return;
    }
    // Where poses come apart they are samples too, so the crowd is not all to be seen here.
    if (judge->count - judge->first++ >= (site->robot.pose_cable ? 1 : CROWD))
        judge->crowd_eased = true_time();
    judge_lateness(debt);
    for (size_t i = 0; i < MOST_RANGERS; i++)
        debt->readings[i].answer = answers[i];
    judge->answered = debt;
}

static Stance stance_of_pose(Pose pose) {
    return (Stance){pose.position,
                    {quat_rotate(pose.attitude, (Vec3){1, 0, 0}),
                     quat_rotate(pose.attitude, (Vec3){0, 1, 0}),
                     quat_rotate(pose.attitude, (Vec3){0, 0, 1})}};
}

// In the storm an estimated pose need only be in the right frame. A step of under a second in a
// source's clock cannot be told from a delay, and shifts its poses in time.
static void judge_pose(const Site *site, const Report *report, const Stance *used) {
    const Robot *robot = &site->robot;
    double lag = robot->clock.has_jumped || robot->source_clock.has_jumped ? 2 : 0.02;
    double allowed = report->time >= site->times->recovered ? 0.02 + robot->speed * lag
                     : site->misplaced                      ? INFINITY
                                                            : 100;
    double error = vec_distance(used->position, report->stance.position);
    if (error > allowed)
        violation("a reading is fused from a pose that is %.3f m wrong", error);
}

void judge_result(void *context, const Result *result) {
    Site *site = context;
    Debt *debt = site->judge->answered;
    site->judge->answered = NULL;
    if (!debt)
        return;
    Report *report = &site->robot.reports[debt->number];
    bool stale = false;
    Stance stance = report->stance;
    if (!report->has_pose && !result->stale) {
        stance = stance_of_pose(result->readings[0].cast);
        judge_pose(site, report, &stance);
    }
    for (Reading *reading = debt->readings; reading < debt->readings + MOST_RANGERS; reading++) {
        if (!reading->ranger)
            continue;
        trace("answers report %zu: %.3f becomes %.3f (%s%s%s)", debt->number, reading->real,
              reading->answer.range, SOURCE_NAMES[reading->answer.source],
              result->stale ? ", " : "", STALE_CAUSE_NAMES[result->stale]);
        reading->line = sightline_of(&stance, reading->ranger);
        rules_judge(reading);
        stale |= reading->answer.source == SOURCE_STALE;
    }
    report->fused |= !stale && !site->fusion_off;
    if (debt->needs_pose && !stale && !site->fusion_off)
        violation("report %zu is fused with no fresh pose", debt->number);
    if (debt->needs_pose)
        count(ANSWER_WITHOUT_POSE);
    if (stale && true_time() > debt->given + site->deadline - PROMPTLY)
        count(ANSWER_AT_DEADLINE);
}

// A bridge that is killed owes nothing more, but must not have been late already.
void judge_end(const Judge *judge) {
    if (judge->first == judge->count)
        return;
    judge_lateness(judge->debts[judge->first]);
    if (!task_is_dead(this_task()))
        violation("not answered exactly once: the bridge ends with replies owed");
}

void judge_liveness(const Site *site) {
    size_t recovered = 0;
    for (size_t i = 0; i < site->robot.report_count; i++) {
        if (site->robot.reports[i].time < site->times->recovered)
            continue;
        recovered++;
        if (site->robot.reports[i].fused)
            count(RECOVERED);
        else
            violation("no recovery: %s's report %zu is not fused, %.1f s after the last fault",
                      site->team, i, site->robot.reports[i].time - site->times->calm);
    }
    if (recovered == 0)
        violation("%s's robot sent nothing in the calm", site->team);
}
