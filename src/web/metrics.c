// Metrics are read out of the status, so they show a visitor no more than that does.
#include "base/memory.h"
#include "web/front.h"

#include <string.h>

typedef enum { OF_ALL, OF_WORLD, OF_TEAM, OF_NODE, OF_BRIDGE } Subject;

// A value that is a list counts as its length. An object gives a sample for each of its members,
// and text gives a sample of 1; either way `label` tells them apart.
static const struct Metric {
    const char *name;
    Subject subject;
    const char *key, *label, *help;
} METRICS[] = {
    {"info", OF_ALL, "version", "version", "The program's version."},
    {"worlds", OF_ALL, "worlds", NULL, "Worlds that this token may see."},
    {"world_state", OF_WORLD, "state", "state", "What the world's process is doing."},
    {"world_paused", OF_WORLD, "paused", NULL, "Whether its clock is stopped."},
    {"world_clock_seconds", OF_WORLD, "time", NULL, "The world's clock."},
    {"world_revision", OF_WORLD, "revision", NULL, "Of the scene; each edit adds one."},
    {"world_agents", OF_WORLD, "agents", NULL, "Robots and spectators in the world."},
    {"world_browsers", OF_WORLD, "browsers", NULL, "Pages that are open on the world."},
    {"world_node", OF_WORLD, "node", "node", "The node that runs it; empty for the server."},
    {"node_up", OF_NODE, "connected", NULL, "Whether the node holds a lease."},
    {"node_worlds", OF_NODE, "worlds", NULL, "Worlds that it runs."},
    {"node_capacity", OF_NODE, "capacity", NULL, "Worlds that it offers to run."},
    {"node_used_cores", OF_NODE, "cpu", NULL, "Processor time of its worlds."},
    {"node_round_trip_seconds", OF_NODE, "round_trip", NULL, "Between it and the server."},
    {"node_losses_total", OF_NODE, "losses", NULL, "Times that it went without a word."},
    {"node_drops_total", OF_NODE, "dropped", NULL, "Messages that it could not pass on."},
    {"team_used", OF_TEAM, "used", "resource", "What the team uses; disk is in megabytes."},
    {"team_quota", OF_TEAM, "quota", "resource", "What the team may use."},
    {"drops_total", OF_ALL, "drops", "cause", "Messages and clients that the server dropped."},
    {"web_drops_total", OF_ALL, "web_drops", "cause", "What the page's server dropped."},
    {"bridge_state", OF_BRIDGE, "state", "state", "As on the bridge's status line."},
    {"bridge_samples_total", OF_BRIDGE, "samples", NULL, "Samples from the robot."},
    {"bridge_poses_total", OF_BRIDGE, "poses", NULL, "Poses from the robot."},
    {"bridge_readings_total", OF_BRIDGE, "readings", "source", "Fused readings."},
    {"bridge_stale_samples_total", OF_BRIDGE, "stale", "cause", "Samples that were not fused."},
    {"bridge_contacts_total", OF_BRIDGE, "contacts", NULL, "Collisions with virtual things."},
    {"bridge_least_clearance_meters", OF_BRIDGE, "least_clearance", NULL,
     "The nearest that the hull has come to a virtual thing."},
    {"bridge_drops_total", OF_BRIDGE, "dropped", NULL, "What the links and recorder dropped."},
    {"bridge_latency_seconds", OF_BRIDGE, "latency", NULL,
     "The longest that a sample waited, in the last quarter of a second that had any."},
};

// Where each subject is in the status, and which of its members names it under which label.
static const struct {
    const char *key, *name, *label;
} SUBJECTS[] = {[OF_WORLD] = {"worlds", "id", "world"},
                [OF_TEAM] = {"teams", "name", "team"},
                [OF_NODE] = {"nodes", "id", "node"},
                [OF_BRIDGE] = {"bridge", "robot", "robot"}};

typedef struct {
    FILE *output;
    const struct Metric *metric;
    bool introduced;
} Family;

static void write_label(FILE *output, const char *before, const char *label, const char *value) {
    fprintf(output, "%s%s=\"", before, label);
    for (; *value; value++) {
        if (strchr("\\\"\n", *value))
            fputc('\\', output);
        fputc(*value == '\n' ? 'n' : *value, output);
    }
    fputc('"', output);
}

// `owner` and `part` may be NULL.
static void write_sample(Family *family, const char *owner, const char *part, double number) {
    const struct Metric *metric = family->metric;
    FILE *output = family->output;
    if (!family->introduced)
        fprintf(output, "# HELP ghostpool_%s %s\n# TYPE ghostpool_%s %s\n", metric->name,
                metric->help, metric->name, strstr(metric->name, "_total") ? "counter" : "gauge");
    family->introduced = true;
    fprintf(output, "ghostpool_%s", metric->name);
    if (owner)
        write_label(output, "{", SUBJECTS[metric->subject].label, owner);
    if (part)
        write_label(output, owner ? "," : "{", metric->label, part);
    fprintf(output, "%s %.15g\n", owner || part ? "}" : "", number);
}

static void write_samples(Family *family, const json_t *subject) {
    const char *name = SUBJECTS[family->metric->subject].name, *part = NULL;
    const char *owner = name ? json_string_value(json_object_get(subject, name)) : NULL;
    json_t *value = json_object_get(subject, family->metric->key), *member = NULL;
    json_object_foreach(value, part, member)
        write_sample(family, owner, part, json_number_value(member));
    if (json_is_string(value))
        write_sample(family, owner, json_string_value(value), 1);
    else if (json_is_array(value))
        write_sample(family, owner, NULL, (double)json_array_size(value));
    else if (json_is_number(value) || json_is_boolean(value))
        write_sample(family, owner, NULL, json_is_true(value) ? 1 : json_number_value(value));
}

void write_metrics(FILE *output, const json_t *status) {
    for (const struct Metric *metric = METRICS; metric < METRICS + COUNT_OF(METRICS); metric++) {
        Family family = {output, metric, false};
        const char *key = SUBJECTS[metric->subject].key;
        const json_t *subjects = key ? json_object_get(status, key) : status;
        if (json_is_object(subjects))
            write_samples(&family, subjects);
        for (size_t i = 0; i < json_array_size(subjects); i++)
            write_samples(&family, json_array_get(subjects, i));
    }
}
