// Who takes part in a run, for the files of this folder. Times are true times.
#ifndef GHOSTPOOL_TESTS_SIMULATION_CAST_H
#define GHOSTPOOL_TESTS_SIMULATION_CAST_H

#include "base/sample.h"
#include "net/identity.h"
#include "simulation/layout.h"
#include "simulation/stand_ins.h"

enum { MOST_SITES = 3, MOST_REPORTS = 1024, MOST_VERSIONS = 128 };

#define WORLD_NAME "lab" // every team's
#define GUEST_TEAM "guests"

typedef struct {
    double calm;      // no fault lasts beyond this
    double recovered; // from here on every reading must be fused
    double end;
} Timetable;

// A program that someone starts again whenever it ends.
typedef struct {
    char name[32];
    Machine *machine;
    void (*main)(void *context);
    void *context;
    const Timetable *times;
    Task *task, *keeper;
    bool retired;
} Service;

// What the robot sent, and the truth about it.
typedef struct {
    double time;
    int64_t stamp; // milliseconds on its own clock
    Stance stance;
    bool has_pose;
    bool sampled[MOST_RANGERS];
    double ranges[MOST_RANGERS]; // as in base/sense.h
    bool fused;                  // an answer to it was not stale
} Report;

typedef struct {
    int64_t offset; // milliseconds
    double rate;
    bool has_jumped;
} DeviceClock;

// It swims round a circle, and may have a source of poses on a cable of its own.
typedef struct {
    bool speaks_text;
    double period;
    Vec3 centre;
    double radius, speed;
    double started; // when it was last on its mark, where it waits until then
    DeviceClock clock, source_clock;
    double source_shift; // of that source's frame, to the north
    double poseless_until;
    Cable *cable, *pose_cable; // the second is NULL if its reports hold its pose
    size_t report_count;
    Report reports[MOST_REPORTS];
} Robot;

// What the buoy may be from when an edit is asked for, until a later one has been confirmed.
typedef struct {
    Solid buoy;
    double asked, replaced;
} Version;

// One team's pool.
typedef struct {
    const char *team;
    char world[NAME_SIZE]; // "TEAM/NAME", or the path of its scene
    bool on_server;        // or else its bridge starts a world of its own
    const Timetable *times;
    Layout layout;
    char *scene_text;
    double guard, deadline, pose_timeout;
    Identity member, spectator;
    Machine *desk; // its people's computer
    Robot robot;
    Service bridge;
    struct Bridge *running; // NULL between two runs
    struct Judge *judge;    // of that run
    bool has_joined;        // in that run
    bool fusion_off;
    double fusion_key_rests_until; // the bridge takes a quicker press for a key that is held
    bool misplaced; // the bridge began with its pose source in the wrong frame, and cannot know
    size_t version_count;
    Version versions[MOST_VERSIONS];
    double shared_until; // with the guests; INFINITY until its end has been confirmed
} Site;

typedef struct {
    const char *folder;
    Timetable times;
    Service server;
    Identity guest;
    Machine *guest_desk;
    size_t site_count;
    Site *sites[MOST_SITES];
} Cast;

// services.c
void service_start(Service *service);
void service_retire(Service *service); // and waits for its end
void run_server(void *context);        // the cast
void run_bridge(void *context);        // a site
// Whether its bridge runs, and has had a pose and seen no jump since it started.
bool site_is_placed(const Site *site);

// robot.c
void robot_start(Site *site);
void robot_mark(const Robot *robot, Vec3 *position, Vec3 *rpy);
// Sets a source for each sensor that the reply has, or is false if it is no reply to that report.
bool robot_read_reply(const Site *site, size_t number, const uint8_t *bytes, size_t size,
                      Fused answers[MOST_RANGERS]);

// people.c
void found_teams(Cast *cast);
void people_start(Cast *cast);
Customs people_customs(Cast *cast);

// faults.c; it returns at the calm
void raise_storm(Cast *cast);

#endif
