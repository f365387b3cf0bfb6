// One team's scene as plain numbers, and what its sensors would see by school geometry. None of the
// product's ray code is used. Metres, radians and NED.
#ifndef GHOSTPOOL_TESTS_SIMULATION_LAYOUT_H
#define GHOSTPOOL_TESTS_SIMULATION_LAYOUT_H

#include "base/robot_spec.h"

enum { MOST_SOLIDS = 6, MOST_RANGERS = 4, SOLID_TEXT_SIZE = 256 };

typedef struct {
    bool present, is_box;
    Vec3 centre;
    Vec3 half; // a sphere's radius is x
    double yaw;
} Solid;

typedef struct {
    Vec3 position, rpy;
    double min, max;
} Ranger;

typedef struct {
    FusionMode mode;
    Vec3 pool;     // its size; zero if there is none
    double seabed; // INFINITY if there is none
    Solid buoy;    // as the scene has it; people edit this one
    size_t solid_count, ranger_count;
    Solid solids[MOST_SOLIDS];
    Ranger rangers[MOST_RANGERS];
} Layout;

// The robot stays within this of the pool's middle, and every pool has room for that.
#define SWIMMING_RADIUS 2.0

Layout layout_draw(void);
Vec3 layout_draw_place(void); // for an obstacle

// The scene's file, for the caller to free. The team's name is in it and in its obstacles' names.
char *layout_text(const Layout *layout, const char *team);
void solid_text(const Solid *solid, const char *name, char text[SOLID_TEXT_SIZE]);

// Where a body is, and where its forward, right and down point.
typedef struct {
    Vec3 position, axes[3];
} Stance;

Stance stance_of(Vec3 position, Vec3 rpy);

typedef struct {
    Vec3 from, along;
} Sightline;

Sightline sightline_of(const Stance *stance, const Ranger *ranger);
Sightline sightline_turned(Sightline line, double yaw);

bool is_in_water(const Layout *layout, Vec3 point);
// To the walls, the floor or the surface, however far; may be INFINITY.
double pool_range(const Layout *layout, Sightline line);
// The ghost's reading in the layout's mode, with the buoy given. NaN where a hair's breadth would
// change it, as for a ray that grazes an edge.
double ghost_range(const Layout *layout, const Solid *buoy, const Ranger *ranger, Sightline line);

#endif
