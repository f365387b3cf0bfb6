// What a linked world knows of the others: their scenes, their waters, and its neighbours' scenery.
#ifndef GHOSTPOOL_HOST_REGION_H
#define GHOSTPOOL_HOST_REGION_H

#include "ghostpool.pb-c.h"
#include "host/edits.h"
#include "net/region_keys.h"
#include "world/world.h"

enum { NO_PROVINCE = -1 };

typedef struct {
    const char *name;
    Territory territory;
    Scene *scene;
    size_t first;   // its robots' place in this world's fleet
    World *scenery; // a neighbour's, which is never stepped; NULL for the others
    uint64_t revision;
} Province;

// An obstacle across a border that follows waypoints, on its own world's clock.
typedef struct {
    size_t province;
    const Obstacle *obstacle;
    Body body;
} FarMover;

typedef struct {
    const Gpool__WorldStart *start;
    const Scene *scene; // to make the world from
    Scene *joint;       // NULL if the scenes cannot be joined; the world then runs alone
    size_t count, own;
    Province provinces[MOST_PROVINCES];
    int neighbours[SIDES]; // or NO_PROVINCE
    Beyond beyond;
    size_t mover_count, mover_capacity;
    FarMover *movers;
    Error trouble;
} Region;

// How many of the files are the world's own. They come first.
size_t region_own_files(const Gpool__WorldStart *start);

// NULL if the world is not linked. It borrows both, and must outlive the world. What goes wrong is
// in `trouble`, since a neighbour's fault should not stop this world.
Region *region_open(Scene *own, const Gpool__WorldStart *start);
void region_free(Region *region);

// Puts the neighbours' obstacles and seabeds in the world's view.
void region_furnish(Region *region, World *world);
// The same once a neighbour's `scenery`, which is the site, has been given these edits.
void region_refurnish(Region *region, World *world, const EditSite *site,
                      const Gpool__Witness *edits);

// Between a robot's key and its address in the joint scene. False if there is no such robot.
uint32_t region_key(const Region *region, uint32_t address);
bool region_address(const Region *region, uint32_t key, uint32_t *address);

#endif
