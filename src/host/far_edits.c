// A far world tells all its edits each time. Those that the replica has made are not made again.
#include "host/far_edits.h"

#include "base/memory.h"
#include "world/edit.h"

#include <stdio.h>
#include <string.h>

// Seconds. A clock that is set by less has only been corrected, and has put no mover anywhere new.
static const double LEAST_JUMP = 0.5;

static bool are_alike(const Gpool__Edit *a, const Gpool__Edit *b) {
    bool alike = a->action == b->action && strcmp(a->name, b->name) == 0 &&
                 strcmp(a->definition, b->definition) == 0 && a->n_files == b->n_files;
    for (size_t i = 0; alike && i < a->n_files; i++)
        alike = strcmp(a->files[i]->hash, b->files[i]->hash) == 0;
    return alike;
}

static bool places(const Gpool__Witness *edits, const char *name) {
    for (size_t i = edits->n_edits; i-- > 0;)
        if (edits->edits[i]->action != ACTION(ADD) && strcmp(edits->edits[i]->name, name) == 0)
            return true;
    return false;
}

// What takes the world from its history to these edits, or false if it must start from its scene.
// A move says where an obstacle starts, so making it again does no harm.
static bool list_news(const History *history, const Gpool__Witness *edits, Gpool__Edit **news,
                      size_t *count) {
    size_t next = 0;
    for (size_t i = 0; i < history->count; i++) {
        const Gpool__Edit *made = history->edits[i];
        if (made->action == ACTION(MOVE)) {
            if (!places(edits, made->name))
                return false;
            continue;
        }
        while (next < edits->n_edits && edits->edits[next]->action == ACTION(MOVE))
            news[(*count)++] = edits->edits[next++];
        if (next == edits->n_edits || !are_alike(made, edits->edits[next++]))
            return false;
    }
    while (next < edits->n_edits)
        news[(*count)++] = edits->edits[next++];
    return true;
}

static void append(History *history, const Gpool__Edit *edit) {
    history->edits =
        memory_reserve(history->edits, &history->capacity, history->count + 1, sizeof(void *));
    history->edits[history->count++] = message_copy(&edit->base);
}

static void copy_history(History *history, Gpool__Edit *const *edits, size_t count,
                         const Gpool__Edit *latest) {
    history_clear(history);
    *history = (History){.latest = latest ? message_copy(&latest->base) : NULL};
    for (size_t i = 0; i < count; i++)
        append(history, edits[i]);
}

static Pose pose_of(const View *view, size_t index, double time) {
    return obstacle_pose_at(&view->obstacles[index], time);
}

// From the hull of the bridge's own robot, and SAFE_EDIT_GAP at most.
static double gap_to(const Host *host, const View *view, size_t index, double time) {
    double gap = SAFE_EDIT_GAP;
    for (size_t i = 0; i < host->agent_count; i++) {
        const Ghost *ghost = host->agents[i]->ghost;
        if (!ghost || !ghost->placed)
            continue;
        Vec3 own = pose_unapply(pose_of(view, index, time), ghost->pose.position);
        double reach = ghost->spec.radius + SAFE_EDIT_GAP;
        double distance = shape_distance(view->bodies[index].shape, (Segment){own, own}, reach);
        gap = distance < reach ? lesser(gap, distance - ghost->spec.radius) : gap;
    }
    return gap;
}

// What the robot was last shown.
typedef struct {
    const View *view;
    double time;
} Before;

// By name, since starting again from the scene gives added obstacles new ids.
static bool intrudes(const Host *host, const View *view, size_t index, Before before) {
    double now = world_time(host->world), gap = gap_to(host, view, index, now);
    if (gap >= SAFE_EDIT_GAP)
        return false;
    int old = view_find(before.view, view->obstacles[index].name);
    if (old < 0)
        return true;
    Pose is = pose_of(view, index, now), was = pose_of(before.view, (size_t)old, before.time);
    return vec_distance(is.position, was.position) > 1e-9 ||
           fabs(gap - gap_to(host, before.view, (size_t)old, before.time)) > 1e-9;
}

static bool is_forced(const History *history, const char *name) {
    const Gpool__Edit *latest = history->latest;
    if (latest && latest->force &&
        (latest->action == ACTION(RESET) || latest->action == ACTION(REWIND)))
        return true;
    for (size_t i = history->count; i-- > 0;)
        if (strcmp(history->edits[i]->name, name) == 0)
            return history->edits[i]->force;
    return false;
}

static bool is_held(const FarEdits *self, const char *name) {
    for (size_t i = 0; i < self->held_count; i++)
        if (strcmp(self->view->obstacles[self->held[i]].name, name) == 0)
            return true;
    return false;
}

static void find_held(FarEdits *self, const Host *host, Before before) {
    free(self->held);
    self->held = memory_new(self->view->count, sizeof *self->held);
    self->held_count = 0;
    self->note[0] = '\0';
    for (size_t i = 0; i < self->view->count; i++) {
        const char *name = self->view->obstacles[i].name;
        if (!intrudes(host, self->view, i, before) || is_forced(&self->history, name))
            continue;
        size_t length = strlen(self->note);
        if (length + strlen(name) + sizeof ", ''" <= sizeof self->note)
            snprintf(self->note + length, sizeof self->note - length, "%s'%s'", length ? ", " : "",
                     name);
        self->held[self->held_count++] = i;
    }
}

// Leaves it as it was, unless the clock has put that on the robot too.
static void hold(const Host *host, Draft *draft, size_t index, Before before, History *made) {
    Gpool__Edit removal = GPOOL__EDIT__INIT;
    removal.action = ACTION(REMOVE);
    removal.name = draft->view.obstacles[index].name;
    int old = view_find(before.view, removal.name);
    if (old < 0 || intrudes(host, before.view, (size_t)old, before)) {
        if (view_find(host->world->first_view, removal.name) >= 0)
            append(made, &removal);
        draft_remove(draft, index);
        return;
    }
    for (size_t i = 0; i < host->history.count; i++)
        if (strcmp(host->history.edits[i]->name, removal.name) == 0)
            append(made, host->history.edits[i]);
    Body *body = &draft->view.bodies[index], kept = before.view->bodies[old];
    shape_retain(kept.shape);
    shape_release(body->shape);
    kept.id = body->id;
    *body = kept;
    obstacle_clear(&draft->view.obstacles[index]);
    draft->view.obstacles[index] = obstacle_copy(&before.view->obstacles[old]);
}

static void show(FarEdits *self, Host *host, Before before) {
    bool was_holding = self->held_count > 0;
    find_held(self, host, before);
    History made = {0};
    for (size_t i = 0; i < self->history.count; i++)
        if (!is_held(self, self->history.edits[i]->name))
            append(&made, self->history.edits[i]);
    if (was_holding || self->held_count > 0) {
        Draft draft = draft_from(host->world, self->view);
        for (size_t i = self->held_count; i-- > 0;)
            hold(host, &draft, self->held[i], before, &made);
        draft_commit(&draft, self->revision + self->releases);
    } else if (self->history.latest) { // only then is it all that has changed
        made.latest = message_copy(&self->history.latest->base);
    }
    history_clear(&host->history);
    host->history = made;
}

bool far_edits_take(FarEdits *self, Host *host, const EditSite *site, const Gpool__Witness *edits,
                    double was, Error *error) {
    World *world = host->world;
    if (!self->view) {
        self->view = view_retain(world->view);
        copy_history(&self->history, host->history.edits, host->history.count, NULL);
    }
    View *before = view_retain(world->view);
    self->revision = edits->revision;
    uint64_t revision = self->revision + self->releases;
    Gpool__Edit **news = memory_new(edits->n_edits, sizeof(void *));
    size_t count = 0;
    bool made =
        (!self->incomplete && list_news(&self->history, edits, news, &count) &&
         apply_edits_to(site, self->view, news, count, revision, error)) ||
        apply_edits_to(site, world->first_view, edits->edits, edits->n_edits, revision, error);
    free(news);
    self->incomplete = !made;
    view_release(self->view);
    self->view = view_retain(world->view);
    copy_history(&self->history, edits->edits, edits->n_edits, edits->latest);
    double now = world_time(world);
    show(self, host, (Before){before, fabs(now - was) < LEAST_JUMP ? now : was});
    view_release(before);
    return made;
}

void far_edits_release(FarEdits *self, Host *host) {
    double now = world_time(host->world);
    for (size_t i = 0; i < self->held_count; i++) {
        if (gap_to(host, self->view, self->held[i], now) < SAFE_EDIT_GAP)
            continue;
        self->releases++;
        show(self, host, (Before){host->world->view, now});
        return;
    }
}

void far_edits_clear(FarEdits *self) {
    view_release(self->view);
    history_clear(&self->history);
    free(self->held);
}
