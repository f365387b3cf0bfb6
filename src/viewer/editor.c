#include "viewer/editor.h"

#include "base/memory.h"
#include "host/save.h"
#include "net/messages.h"
#include "net/route.h"

#include <stdio.h>
#include <string.h>

// A server stores each edit on its disk.
static const double SHORTEST_GAP = 0.1;

void editor_clear(Editor *editor) {
    while (editor->queued > 0)
        free(editor->queue[--editor->queued].definition);
    while (editor->done > 0)
        free(editor->history[--editor->done].definition);
    free(editor->saved_to);
}

static bool is_allowed(const Editor *editor, bool allowed) {
    const Feed *feed = editor->feed;
    if (!allowed)
        notify(&feed->notifier,
               feed->playback ? "a recording cannot be edited" : "a spectator can only look");
    return allowed;
}

static void enqueue(Editor *editor, Change change) {
    change.force = editor->force && !change.undoes; // its own key has Ctrl in it
    size_t in_flight = editor->feed->edit_state != EDIT_IDLE;
    Change *last = editor->queued > in_flight ? &editor->queue[editor->queued - 1] : NULL;
    if (last && last->action == ACTION(MOVE) && change.gesture && last->gesture == change.gesture) {
        *last = change;
    } else if (editor->queued < MOST_QUEUED_EDITS) {
        editor->queue[editor->queued++] = change;
    } else {
        notify(&editor->feed->notifier, "the world is slow to answer, so that edit was left out");
        free(change.definition);
    }
}

static Change change_of(Gpool__Edit__Action action, const char *name) {
    Change change = {.action = action};
    name_copy(change.name, name);
    return change;
}

static void remember(Editor *editor, Change change) {
    const Change *last = editor->done ? &editor->history[editor->done - 1] : NULL;
    if (change.undoes || (last && change.gesture && last->gesture == change.gesture)) {
        free(change.definition);
        return;
    }
    if (editor->done == MOST_UNDONE) {
        free(editor->history[0].definition);
        memmove(editor->history, editor->history + 1, --editor->done * sizeof(Change));
    }
    editor->history[editor->done++] = change;
}

static Change dequeue(Editor *editor) {
    Change change = editor->queue[0];
    memmove(editor->queue, editor->queue + 1, --editor->queued * sizeof(Change));
    return change;
}

// Turns an edit into its undoing, and an undoing back into what the history had.
static Change reversed(Change change) {
    change.action = change.action == ACTION(ADD)      ? ACTION(REMOVE)
                    : change.action == ACTION(REMOVE) ? ACTION(ADD)
                                                      : ACTION(MOVE);
    change.pose = change.before;
    change.undoes = !change.undoes;
    change.force = false;
    change.gesture = 0;
    return change;
}

// The world's own advice is for the command line.
static void tell_refusal(const Feed *feed, const char *advice) {
    const char *text = feed->edit_answer, *flag = strstr(text, "force it with");
    notify(&feed->notifier, "refused: %.*s%s", (int)(flag ? (size_t)(flag - text) : strlen(text)),
           text, flag ? advice : "");
}

static void take_answer(Editor *editor) {
    Feed *feed = editor->feed;
    Change change = dequeue(editor);
    if (feed->edit_state == EDIT_DONE) {
        if (change.action == ACTION(ADD) && name_copy(change.name, feed->edit_answer))
            name_copy(editor->selected, change.name);
        remember(editor, change);
    } else if (feed->edit_state == EDIT_UNSAFE && change.undoes) {
        tell_refusal(feed, "undo again when it has left");
        remember(editor, reversed(change));
    } else {
        tell_refusal(feed, "hold Ctrl to force it");
        free(change.definition);
    }
    feed->edit_state = EDIT_IDLE;
}

void editor_advance(Editor *editor, double clock) {
    Feed *feed = editor->feed;
    if (feed->edit_state != EDIT_IDLE && feed->edit_state != EDIT_WAITING)
        take_answer(editor);
    if (feed->edit_state != EDIT_IDLE || editor->queued == 0 || clock < editor->next_at)
        return;
    Change *change = &editor->queue[0];
    if (change->action == ACTION(NONE) && editor->done == 0) {
        notify(&feed->notifier, "there is nothing to undo");
        dequeue(editor);
        return;
    }
    if (change->action == ACTION(NONE))
        *change = reversed(editor->history[--editor->done]);
    Gpool__Pose pose = draft_pose(change->pose);
    Gpool__Edit edit = GPOOL__EDIT__INIT;
    edit.action = change->action;
    edit.name = change->name;
    edit.force = change->force;
    edit.pose = change->action == ACTION(MOVE) ? &pose : NULL;
    edit.definition = change->action == ACTION(ADD) ? change->definition : edit.definition;
    feed->edit(feed, &edit, clock);
    editor->next_at = clock + SHORTEST_GAP;
}

bool editor_is_busy(const Editor *editor) {
    return editor->queued > 0;
}

static int selected_index(const Editor *editor) {
    return editor->selected[0] ? view_find(editor->feed->mirror.world->view, editor->selected) : -1;
}

static Pose pose_now(const Editor *editor, int index) {
    const Feed *feed = editor->feed;
    return obstacle_pose_at(&feed->mirror.world->view->obstacles[index], feed->world_time);
}

Grasp editor_grasp(const Editor *editor, const Ray *pointer) {
    const Feed *feed = editor->feed;
    double distance = 0;
    int hovered = pointer && !editor->dragging
                      ? mirror_pick(&feed->mirror, *pointer, feed->world_time, &distance)
                      : -1;
    return (Grasp){hovered, selected_index(editor), editor->dragging && editor->moved,
                   editor->wanted};
}

bool editor_grab(Editor *editor, Ray ray) {
    const Feed *feed = editor->feed;
    double distance = 0;
    int index = mirror_pick(&feed->mirror, ray, feed->world_time, &distance);
    if (index < 0)
        return false;
    name_copy(editor->selected, feed->mirror.world->view->obstacles[index].name);
    editor->wanted = editor->before = pose_now(editor, index);
    editor->grip = vec_sub(vec_along(ray.origin, ray.direction, distance), editor->before.position);
    editor->gestures++;
    editor->moved = false;
    return editor->dragging = feed->may_edit;
}

static void move_to(Editor *editor, Pose pose) {
    Change change = change_of(ACTION(MOVE), editor->selected);
    change.pose = editor->wanted = pose;
    change.before = editor->before;
    change.gesture = editor->gestures;
    enqueue(editor, change);
}

void editor_drag(Editor *editor, Ray ray, bool upright) {
    Vec3 grip = vec_add(editor->wanted.position, editor->grip);
    Vec3 normal = upright ? vec_unit((Vec3){ray.direction.x, ray.direction.y, 0}) : (Vec3){0, 0, 1};
    double closing = vec_dot(ray.direction, normal);
    double distance = vec_dot(vec_sub(grip, ray.origin), normal) / closing;
    // At a glancing angle, a pixel would throw it to the horizon.
    if (!editor->dragging || fabs(closing) < 0.05 || !(distance > 0))
        return;
    Vec3 to = vec_sub(vec_along(ray.origin, ray.direction, distance), editor->grip);
    Pose pose = editor->wanted;
    if (upright)
        pose.position.z = round(to.z * 100) / 100;
    else
        pose.position = (Vec3){round(to.x * 100) / 100, round(to.y * 100) / 100, pose.position.z};
    editor->moved = true;
    move_to(editor, pose);
}

void editor_drop(Editor *editor) {
    editor->dragging = false;
}

void editor_nudge(Editor *editor, Vec3 shift, double turn) {
    int index = selected_index(editor);
    if (index < 0 || !is_allowed(editor, editor->feed->may_edit))
        return;
    // The world may not have heard of the last nudge yet.
    const Change *last = editor->queued ? &editor->queue[editor->queued - 1] : NULL;
    bool goes_on = editor->dragging || (last && last->gesture == editor->gestures &&
                                        strcmp(last->name, editor->selected) == 0);
    if (!goes_on) {
        editor->wanted = editor->before = pose_now(editor, index);
        editor->gestures++;
    }
    move_to(editor,
            (Pose){vec_add(editor->wanted.position, shift),
                   quat_multiply(quat_from_rpy((Vec3){0, 0, turn}), editor->wanted.attitude)});
}

void editor_remove(Editor *editor) {
    int index = selected_index(editor);
    if (index < 0 || !is_allowed(editor, editor->feed->may_edit))
        return;
    Change change = change_of(ACTION(REMOVE), editor->selected);
    change.definition = save_obstacle(&editor->feed->mirror, (size_t)index);
    enqueue(editor, change);
    editor->selected[0] = '\0';
    editor->dragging = false;
}

void editor_add(Editor *editor, ObstacleShape shape, Vec3 position, double size) {
    if (!is_allowed(editor, editor->feed->may_edit))
        return;
    const Mirror *mirror = &editor->feed->mirror;
    char measures[96];
    if (shape == SHAPE_BOX)
        snprintf(measures, sizeof measures, "size: [%g, %g, %g]", size, size, size);
    else if (shape == SHAPE_CYLINDER)
        snprintf(measures, sizeof measures, "radius: %g, height: %g", size / 2, 2 * size);
    else
        snprintf(measures, sizeof measures, "radius: %g", size / 2);
    Vec3 written = frame_convert(mirror->scene->frame, position);
    Change change = change_of(ACTION(ADD), "");
    change.definition =
        string_format("{shape: %s, %s, position: [%.2f, %.2f, %.2f]}", SHAPE_NAMES[shape], measures,
                      written.x, written.y, written.z);
    enqueue(editor, change);
}

// It waits its turn, since the edit that it undoes may not have been answered yet.
void editor_undo(Editor *editor) {
    if (is_allowed(editor, editor->feed->may_edit))
        enqueue(editor, (Change){.action = ACTION(NONE), .undoes = true});
}

void editor_save(Editor *editor) {
    Feed *feed = editor->feed;
    if (!is_allowed(editor, feed->may_save))
        return;
    if (!editor->saved_to)
        editor->saved_to =
            editor->save_as ? string_copy(editor->save_as) : save_free_path(&feed->mirror);
    Error error;
    if (save_scene(&feed->mirror, editor->saved_to, &error)) {
        notify(&feed->notifier, "saved %s", editor->saved_to);
        feed->unsaved = false;
    } else {
        notify(&feed->notifier, "not saved: %s", error.text);
    }
}
