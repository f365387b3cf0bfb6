// Each ray takes its share of the beam's power to the nearest surface, so what lies behind is in
// shadow. By Lambert's law, the power that comes back falls with the cosine of the incidence.
#include "managers/sonar/imaging.h"

#include "base/memory.h"
#include "managers/sonar/aperture.h"
#include "managers/sonar/explain.h"
#include "managers/sonar/receiver.h"

#include <string.h>

// A wall's face reaches this many times as far as its nearest point: 20 degrees up and down.
static const double WALL_FACE = 1.065;

// One thread's scratch space.
typedef struct {
    Tile tile;
    float *powers;      // of a column's rays
    PowerRow all, left; // what the real pool would send back, and what it does past the ghost's
    float *blocked;     // the share of a beam that each bin stops
} Hand;

typedef struct {
    Aperture aperture;
    Receiver receiver;
    Hand *hands;
    SonarEcho *echo;
    float start, density, bins, min; // a range is (range - start) * density bins along
} Imaging;

static float place_of(const Imaging *self, float range) {
    return ((range > self->min ? range : self->min) - self->start) * self->density;
}

static void mark(PowerRow *row, size_t first, size_t end) {
    row->first = first < row->first ? first : row->first;
    row->end = end > row->end ? end : row->end;
}

static void add_point(const Imaging *self, PowerRow *row, float place, float power) {
    if (!(place >= 0 && place < self->bins))
        return;
    int bin = (int)place;
    row->bins[bin] += power;
    mark(row, (size_t)bin, (size_t)bin + 1);
}

// Half of each ray's power lies between it and its neighbour, and shades from one to the other.
static void add_stretch(const Imaging *self, PowerRow *row, float near, float near_power, float far,
                        float far_power) {
    if (far < 0 || near >= self->bins)
        return;
    float from = near > 0 ? near : 0, to = far < self->bins ? far : self->bins, length = far - near;
    int first = (int)from, last = (int)to - (to == self->bins);
    if (length < 1e-3F) {
        add_point(self, row, from, (near_power + far_power) / 2);
        return;
    }
    float density = near_power / length, slope = (far_power - near_power) / (length * length);
    for (int bin = first; bin <= last; bin++) {
        float until = (float)bin + 1 < to ? (float)bin + 1 : to;
        float power = (until - from) * (density + slope * ((from + until) / 2 - near));
        row->bins[bin] += power > 0 ? power : 0;
        from = until;
    }
    mark(row, (size_t)first, (size_t)last + 1);
}

// Whether two neighbouring rays are on one surface: no farther apart than its slope accounts for.
static bool are_joined(const Imaging *self, const Landing *a, const Landing *b) {
    if (a->id != b->id || b->range == INFINITY)
        return false;
    float gap = a->range - b->range,
          cosine = a->incidence > b->incidence ? a->incidence : b->incidence;
    float step = (float)self->aperture.step, apart = 1.5F * (a->range + b->range) * step;
    return gap * gap * cosine * cosine <= apart * apart * (1 - cosine * cosine + step * step);
}

// `column` is a tile's, so its items are TILE_COLUMNS apart.
static void add_column(const Imaging *self, const Landing *column, const float *powers,
                       PowerRow *row) {
    bool joined_above = false;
    for (size_t i = 0, rays = self->aperture.rays; i < rays; i++) {
        const Landing *own = &column[TILE_COLUMNS * i];
        if (own->range == INFINITY)
            continue;
        bool joined = i + 1 < rays && are_joined(self, own, own + TILE_COLUMNS);
        float place = place_of(self, own->range);
        if (!joined || !joined_above)
            add_point(self, row, place, joined || joined_above ? powers[i] / 2 : powers[i]);
        joined_above = joined;
        if (!joined)
            continue;
        float next = place_of(self, own[TILE_COLUMNS].range);
        if (place < next)
            add_stretch(self, row, place, powers[i], next, powers[i + 1]);
        else
            add_stretch(self, row, next, powers[i + 1], place, powers[i]);
    }
}

static void weigh_column(const Imaging *self, const Landing *column, float *powers) {
    for (size_t i = 0; i < self->aperture.rays; i++) {
        const Landing *own = &column[TILE_COLUMNS * i];
        powers[i] = self->aperture.elevations[i].weight * own->reflectivity * own->incidence;
    }
}

// Returns the first bin that the ghost's things stop any sound in.
static size_t shade_column(const Imaging *self, Hand *hand, size_t column) {
    const Landing *ghost = hand->tile.ghost + column, *pool = hand->tile.pool + column;
    size_t rays = self->aperture.rays, first = SIZE_MAX;
    bool has_pool = self->aperture.sight.pool->spec.shape != POOL_NONE;
    if (has_pool) {
        weigh_column(self, pool, hand->powers);
        add_column(self, pool, hand->powers, &hand->all);
    }
    for (size_t i = 0; i < rays; i++) {
        float range = ghost[TILE_COLUMNS * i].range, place = place_of(self, range);
        if (!(range < pool[TILE_COLUMNS * i].range && place < self->bins))
            continue;
        size_t bin = place > 0 ? (size_t)place : 0;
        hand->powers[i] = 0;
        hand->blocked[bin] += self->aperture.elevations[i].weight;
        first = bin < first ? bin : first;
    }
    if (has_pool)
        add_column(self, pool, hand->powers, &hand->left);
    return first;
}

static void clear_row(PowerRow *row, size_t bins) {
    if (row->first < row->end)
        memset(row->bins + row->first, 0, (row->end - row->first) * sizeof(float));
    *row = (PowerRow){row->bins, bins, 0};
}

// Where the pool echoes, the shadow on it is known exactly. Any other real echo may come from
// anywhere in the beam, so it loses the share of the beam that is blocked.
static void shade_beam(const Imaging *self, Hand *hand, size_t column, uint8_t *shade) {
    size_t bins = (size_t)self->bins, first = bins;
    for (size_t i = column; i < column + self->aperture.split; i++) {
        size_t own = shade_column(self, hand, i);
        first = own < first ? own : first;
    }
    float open = 1;
    uint8_t loss = 0;
    for (size_t bin = first; bin < bins; bin++) {
        if (hand->blocked[bin] > 0) {
            open -= hand->blocked[bin];
            loss = receiver_loss(&self->receiver, open);
            hand->blocked[bin] = 0;
        }
        float all = hand->all.bins[bin], left = hand->left.bins[bin];
        if (left < all)
            shade[bin] = left > 0 ? receiver_loss(&self->receiver, left / all) : UINT8_MAX;
        else if (all == 0)
            shade[bin] = loss;
    }
    clear_row(&hand->all, bins);
    clear_row(&hand->left, bins);
}

// The hits that one of the tile's rays could get from the pool, at any heading that may be true.
static Stretch explain_ray(const Aperture *aperture, const Tile *tile, size_t ray) {
    const Pinging *pinging = aperture->pinging;
    Vec3 way = tile_direction(aperture, tile, ray);
    Quat turn = quat_from_rpy((Vec3){0, -asin(clamp(way.z, -1, 1)), atan2(way.y, way.x)});
    return explain_hit((Beam){.pose = {pinging->eye.position, turn}, .max = INFINITY},
                       pinging->outlook.pool, pinging->ping.doubt, 0);
}

// A wall that a tall beam meets at a slant shares bins with open water, so only its face counts as
// the wall, and the rest as floor.
static PoolEchoes explain_beam(const Imaging *self, const Tile *tile, size_t column) {
    const Aperture *aperture = &self->aperture;
    const Landing *pool = tile->pool;
    size_t end = TILE_COLUMNS * aperture->rays, nearest = end;
    for (size_t i = column; i < end; i += TILE_COLUMNS)
        if (pool[i].id == ID_POOL &&
            pool[i].range < (nearest < end ? pool[nearest].range : INFINITY))
            nearest = i;
    Stretch wall = nearest < end ? explain_ray(aperture, tile, nearest) : (Stretch){0}, floor = {0};
    double face = nearest < end ? pool[nearest].range : INFINITY;
    for (size_t i = column; i < end; i += TILE_COLUMNS) {
        bool on_face = pool[i].range >= face && pool[i].range <= face * WALL_FACE;
        explain_echo(on_face ? &wall : &floor, (Echo){pool[i].range, pool[i].incidence, ID_POOL},
                     (Uncertainty){0}, 0);
    }
    return (PoolEchoes){(float)wall.near, (float)wall.far, (float)floor.near, (float)floor.far};
}

static void listen_to_tile(void *context, size_t index, size_t hand_index) {
    const Imaging *self = context;
    Hand *hand = &self->hands[hand_index];
    size_t split = self->aperture.split;
    tile_cast(&self->aperture, index, &hand->tile);
    for (size_t column = 0; column < hand->tile.columns; column++) {
        size_t beam = (TILE_COLUMNS * index + column) / split;
        weigh_column(self, hand->tile.ghost + column, hand->powers);
        add_column(self, hand->tile.ghost + column, hand->powers, &self->receiver.rows[beam]);
        if (column % split == 0 && self->echo->shade)
            shade_beam(self, hand, column, self->echo->shade + beam * (size_t)self->bins);
        if (column % split == 0 && self->echo->explained)
            self->echo->explained[beam] = explain_beam(self, &hand->tile, column + split / 2);
    }
}

static void receive_beam(void *context, size_t beam, size_t hand) {
    (void)hand;
    const Imaging *self = context;
    receiver_listen(&self->receiver, beam, self->echo->levels + beam * (size_t)self->bins);
}

static bool is_buried(const Pinging *pinging) {
    Beam touch = {.pose = pinging->eye, .max = 1e-6};
    return beam_find(&touch, &pinging->outlook.surroundings, NULL).range == 0;
}

// Too close is never clear: from inside a solid, every beam is stopped at `min`.
static void bury(const Pinging *pinging, SonarEcho *echo) {
    const SonarLayout *layout = &pinging->ping.layout;
    size_t bin = sonar_bin_at(layout, pinging->sonar->min);
    bin -= bin == layout->bins;
    for (size_t beam = 0; beam < layout->beams; beam++) {
        echo->levels[beam * layout->bins + bin] = 255;
        if (echo->shade)
            memset(echo->shade + beam * layout->bins + bin, 255, layout->bins - bin);
    }
}

void imaging_listen(const Pinging *pinging, Crew *crew, SonarEcho *echo) {
    if (is_buried(pinging)) {
        bury(pinging, echo);
        return;
    }
    const SonarLayout *layout = &pinging->ping.layout;
    size_t hands = crew_size(crew), bins = layout->bins;
    Imaging self = {.hands = memory_new(hands, sizeof(Hand)),
                    .echo = echo,
                    .start = (float)layout->start,
                    .density = (float)((double)bins / (layout->end - layout->start)),
                    .bins = (float)bins,
                    .min = (float)pinging->sonar->min};
    aperture_open(&self.aperture, pinging);
    receiver_open(&self.receiver, pinging);
    for (size_t i = 0; i < hands; i++) {
        float *room = memory_new(3 * bins + self.aperture.rays, sizeof(float));
        self.hands[i] = (Hand){tile_new(&self.aperture),
                               room + 3 * bins,
                               {room + bins, bins, 0},
                               {room + 2 * bins, bins, 0},
                               room};
    }
    crew_run(crew, self.aperture.tiles, listen_to_tile, &self);
    crew_run(crew, layout->beams, receive_beam, &self);
    for (size_t i = 0; i < hands; i++) {
        tile_free(&self.hands[i].tile);
        free(self.hands[i].blocked);
    }
    free(self.hands);
    receiver_close(&self.receiver);
    aperture_close(&self.aperture);
}

void imaging_each_point(const Pinging *pinging,
                        void (*found)(void *context, Vec3 point, uint8_t level), void *context) {
    Aperture aperture;
    aperture_open(&aperture, pinging);
    Tile tile = tile_new(&aperture);
    for (size_t index = 0; index < aperture.tiles; index++) {
        tile_cast(&aperture, index, &tile);
        for (size_t i = 0; i < TILE_COLUMNS * aperture.rays; i++) {
            size_t column = i % TILE_COLUMNS;
            Landing own = tile.ghost[i];
            // One column is enough for a beam that is split.
            if (column < tile.columns && column % aperture.split == aperture.split / 2 &&
                own.range < pinging->ping.layout.end)
                found(context,
                      vec_along(pinging->eye.position, tile_direction(&aperture, &tile, i),
                                own.range),
                      pinging_level(pinging, own.range, own.reflectivity * own.incidence));
        }
    }
    tile_free(&tile);
    aperture_close(&aperture);
}
