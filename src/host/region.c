#include "host/region.h"

#include "base/memory.h"
#include "host/bundle.h"
#include "scene/address.h"
#include "scene/joint.h"
#include "world/load.h"

#include <stdio.h>
#include <string.h>

size_t region_own_files(const Gpool__WorldStart *start) {
    const Gpool__Region *region = start->region;
    return region ? region->provinces[region->own]->file_count : start->n_files;
}

static int province_named(const Gpool__Region *region, const char *name) {
    for (size_t i = 0; i < region->n_provinces; i++)
        if (strcmp(region->provinces[i]->name, name) == 0)
            return (int)i;
    return NO_PROVINCE;
}

static bool open_province(Region *region, size_t index) {
    const Gpool__WorldStart *start = region->start;
    const Gpool__Province *told = start->region->provinces[index];
    Province *province = &region->provinces[index];
    province->name = told->name;
    province->territory = BOUNDLESS;
    for (size_t i = 0; i < told->n_frontiers; i++) {
        const Gpool__Frontier *frontier = told->frontiers[i];
        province->territory.edges[frontier->side] = frontier->at;
        if (index == region->own)
            region->neighbours[frontier->side] = province_named(start->region, frontier->neighbour);
    }
    if (index == region->own)
        return true;
    province->scene = bundle_open_scene(start->files + told->first_file, told->file_count,
                                        start->folder, &region->trouble);
    return province->scene && load_devices(province->scene, &region->trouble);
}

static void load_scenery(Region *region) {
    Beyond *beyond = &region->beyond;
    const Province *own = &region->provinces[region->own];
    beyond->floors[beyond->floor_count++] = (Floor){own->territory, own->scene->seabed};
    for (int side = 0; side < SIDES; side++) {
        if (region->neighbours[side] == NO_PROVINCE)
            continue;
        Province *other = &region->provinces[region->neighbours[side]];
        beyond->floors[beyond->floor_count++] = (Floor){other->territory, other->scene->seabed};
        other->scenery = world_new(other->scene, &(Notifier){0}, &region->trouble);
        other->revision = other->scenery ? other->scenery->view->revision : 0;
        if (!other->scenery)
            error_prefix(&region->trouble, "nothing of '%s' can be seen: ", other->name);
    }
}

Region *region_open(Scene *own, const Gpool__WorldStart *start) {
    if (!start->region)
        return NULL;
    Region *region = memory_new(1, sizeof *region);
    *region = (Region){start, own, .count = start->region->n_provinces, .own = start->region->own,
                       .neighbours = {NO_PROVINCE, NO_PROVINCE, NO_PROVINCE, NO_PROVINCE}};
    region->provinces[region->own].scene = own;
    NamedScene scenes[MOST_PROVINCES];
    size_t first = own->vehicle_count;
    for (size_t i = 0; i < region->count; i++) {
        Province *province = &region->provinces[i];
        if (!open_province(region, i))
            return region;
        scenes[i] = (NamedScene){province->name, province->scene};
        province->first = i == region->own ? 0 : first;
        first += i == region->own ? 0 : address_count(province->scene);
    }
    if (!scenes_may_join(scenes, region->count, &region->trouble))
        return region;
    region->scene = region->joint = joint_new(scenes, region->count, region->own);
    load_scenery(region);
    return region;
}

void region_free(Region *region) {
    if (!region)
        return;
    joint_free(region->joint);
    beyond_clear_bodies(&region->beyond);
    free(region->movers);
    for (size_t i = 0; i < region->count; i++) {
        world_free(region->provinces[i].scenery);
        if (i != region->own)
            scene_free(region->provinces[i].scene);
    }
    free(region);
}

static void add_terrain(Beyond *beyond, Body body, const char *name) {
    if (!body.shape)
        return;
    shape_retain(body.shape);
    beyond_add(beyond, body, name);
}

static void add_scenery(Region *region, World *world, size_t index) {
    const Province *province = &region->provinces[index];
    const View *view = province->scenery->view;
    add_terrain(&region->beyond, view->terrain.bed, "seabed");
    add_terrain(&region->beyond, view->terrain.ice, "ice");
    for (size_t i = 0; i < view->count; i++) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "%s/%s", province->name, view->obstacles[i].name);
        Body body = {shape_retain(view->bodies[i].shape), view->bodies[i].pose, world->next_id++};
        FarThing *thing = beyond_add(&region->beyond, body, name);
        thing->moves = view->obstacles[i].waypoints.count > 0;
        if (!thing->moves)
            continue;
        region->movers = memory_reserve(region->movers, &region->mover_capacity,
                                        region->mover_count + 1, sizeof(FarMover));
        region->movers[region->mover_count++] = (FarMover){index, &view->obstacles[i], body};
    }
}

static void furnish(Region *region, World *world, uint64_t revision) {
    beyond_clear_bodies(&region->beyond);
    region->mover_count = 0;
    double seabed = beyond_lay_floors(&region->beyond);
    for (size_t i = 0; i < region->count; i++)
        if (region->provinces[i].scenery)
            add_scenery(region, world, i);
    const View *view = world->view;
    Terrain terrain = view->terrain;
    terrain.beyond = &region->beyond;
    world_set_view(
        world, view_new(revision, seabed, &terrain, view->obstacles, view->bodies, view->count));
}

void region_furnish(Region *region, World *world) {
    furnish(region, world, world->view->revision);
}

void region_refurnish(Region *region, World *world, const EditSite *site,
                      const Gpool__Witness *edits) {
    const Province *province = region->provinces;
    while (province->scenery != site->world)
        province++;
    if (!apply_edits_to(site, site->world->first_view, edits->edits, edits->n_edits,
                        edits->revision, &region->trouble))
        error_prefix(&region->trouble, "not all edits of '%s' can be seen: ", province->name);
    furnish(region, world, world->view->revision + 1);
}

uint32_t region_key(const Region *region, uint32_t address) {
    const Scene *own = region->provinces[region->own].scene;
    if (address < own->robot_count)
        return key_make(region->own, own->vehicle_count + address);
    size_t vehicle = address - own->robot_count, home = region->own;
    for (size_t i = 0; i < region->count; i++)
        if (i != region->own && vehicle >= region->provinces[i].first)
            home = i;
    return key_make(home, vehicle - region->provinces[home].first);
}

bool region_address(const Region *region, uint32_t key, uint32_t *address) {
    size_t home = key_home(key), member = key_member(key);
    if (home >= region->count || member >= address_count(region->provinces[home].scene))
        return false;
    const Scene *own = region->provinces[region->own].scene;
    *address = (uint32_t)(home == region->own && member >= own->vehicle_count
                              ? member - own->vehicle_count
                              : own->robot_count + region->provinces[home].first + member);
    return true;
}
