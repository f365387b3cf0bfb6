// A grid holds the echoes. A wave of travel costs spreads from the finish, dear near an echo, and
// the robot runs down it.
#include "agents/avoider.h"

#include "base/memory.h"
#include "base/sense.h"

static const double CELL = 0.1;
static const double BERTH = 0.6; // it prefers to pass this far from things

enum { LOOK_AHEAD = 5 }; // cells

typedef struct {
    bool echo;
    double toll, cost; // to cross this cell, and from here to the finish
} Cell;

struct Avoider {
    Vec3 corner;
    double finish, hull_radius;
    int rows, columns;
    bool planned;
    Cell *cells;
};

Avoider *avoider_new(Bounds area, double hull_radius, double finish) {
    Avoider *avoider = memory_new(1, sizeof *avoider);
    Vec3 size = bounds_size(area);
    *avoider =
        (Avoider){area.low, finish, hull_radius, (int)(size.x / CELL) + 1, (int)(size.y / CELL) + 1,
                  false,    NULL};
    avoider->cells = memory_new((size_t)avoider->rows * (size_t)avoider->columns, sizeof(Cell));
    return avoider;
}

void avoider_free(Avoider *avoider) {
    free(avoider->cells);
    free(avoider);
}

static Cell *cell_at(const Avoider *avoider, int row, int column) {
    bool inside = row >= 0 && row < avoider->rows && column >= 0 && column < avoider->columns;
    return inside ? &avoider->cells[row * avoider->columns + column] : NULL;
}

static Cell *cell_under(const Avoider *avoider, Vec3 point) {
    return cell_at(avoider, (int)lround((point.x - avoider->corner.x) / CELL),
                   (int)lround((point.y - avoider->corner.y) / CELL));
}

// The echo came from somewhere on an arc, and nothing nearer is in the beam.
void avoider_hear(Avoider *avoider, Pose pose, const SensorSpec *sensor, double reading) {
    if (isnan(reading))
        return;
    Pose eye = pose_compose(pose, sensor->mount);
    double reach = lesser(reading, sensor->max), sure_within = 2.5;
    int steps = (int)ceil(reach * sensor->width / CELL) + 1;
    for (int pass = 0; pass < 2; pass++) {
        for (int step = -steps; step <= steps; step++) {
            double angle = sensor->width / 2 * step / steps;
            Vec3 direction = quat_rotate(eye.attitude, (Vec3){cos(angle), sin(angle), 0});
            for (int i = 0; pass == 0 && i * CELL / 2 < reach - CELL; i++) {
                Cell *cell = cell_under(avoider, vec_along(eye.position, direction, i * CELL / 2));
                if (cell)
                    cell->echo = false;
            }
            Cell *cell = cell_under(avoider, vec_along(eye.position, direction, reach));
            if (pass == 1 && cell && reading < sure_within) // farther arcs are too wide to help
                cell->echo = true;
        }
    }
    avoider->planned = false;
}

static void raise_tolls_round(Avoider *avoider, int row, int column) {
    int span = (int)ceil((avoider->hull_radius + BERTH) / CELL);
    for (int down = -span; down <= span; down++) {
        for (int across = -span; across <= span; across++) {
            Cell *cell = cell_at(avoider, row + down, column + across);
            double nearness = 1 - (hypot(down, across) * CELL - avoider->hull_radius) / BERTH;
            if (cell && nearness > 0)
                cell->toll = greater(cell->toll, 1 + 60 * nearness * nearness * nearness);
        }
    }
}

static bool relax(Avoider *avoider, int row, int column) {
    Cell *cell = cell_at(avoider, row, column);
    double before = cell->cost;
    for (int i = 0; i < 9; i++) {
        const Cell *next = cell_at(avoider, row + i / 3 - 1, column + i % 3 - 1);
        if (next)
            cell->cost = lesser(cell->cost, next->cost + cell->toll * (i % 2 ? 1 : M_SQRT2));
    }
    return cell->cost < before;
}

static void plan(Avoider *avoider) {
    int columns = avoider->columns, count = avoider->rows * columns;
    for (int i = 0; i < count; i++)
        avoider->cells[i] = (Cell){avoider->cells[i].echo, 1, INFINITY};
    for (int i = 0; i < count; i++)
        if (avoider->cells[i].echo || i % columns == 0 || i % columns == columns - 1)
            raise_tolls_round(avoider, i / columns, i % columns);
    for (int row = (int)((avoider->finish - avoider->corner.x) / CELL); row < avoider->rows; row++)
        for (int column = 0; column < columns; column++)
            cell_at(avoider, row, column)->cost = 0;
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < 2 * count; i++) {
            int index = i < count ? count - 1 - i : i - count;
            changed |= relax(avoider, index / columns, index % columns);
        }
    }
    avoider->planned = true;
}

double avoider_heading(Avoider *avoider, Vec3 position, double heading) {
    const double cost_a_radian = 12; // or it would dither between two ways round
    if (!avoider->planned)
        plan(avoider);
    double best = heading, least = INFINITY;
    for (int degrees = -180; degrees < 180; degrees += 5) {
        double turn = degrees * DEGREE, score = cost_a_radian * fabs(turn) * fabs(turn) / 2;
        Vec3 direction = {cos(heading + turn), sin(heading + turn), 0};
        for (int step = 1; step <= LOOK_AHEAD; step++) {
            const Cell *cell = cell_under(avoider, vec_along(position, direction, step * CELL));
            score += !cell ? INFINITY : cell->toll + (step == LOOK_AHEAD ? cell->cost : 0);
            if (!cell || cell->cost == 0)
                break;
        }
        if (score < least) {
            least = score;
            best = heading + turn;
        }
    }
    return best;
}
