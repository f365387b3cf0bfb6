#include "ocean/landform.h"

#include "base/random.h"

enum { MOST_OCTAVES = 8 };

static size_t nodes_along(double length, double cell) {
    return (size_t)greater(2, ceil(length / cell - 1e-9)) + 1;
}

size_t landform_rows(const Landform *form) {
    return nodes_along(form->size.x, form->cell);
}

size_t landform_columns(const Landform *form) {
    return nodes_along(form->size.y, form->cell);
}

// Gradient noise: each corner of a unit square tilts the ground its own way.
static double noise(uint64_t seed, double x, double y) {
    double left = floor(x), top = floor(y), sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        double i = left + (corner & 1), j = top + (corner >> 1), dx = x - i, dy = y - j;
        Random random = {seed + (uint64_t)(int64_t)i * 0x100000001b3 + (uint64_t)(int64_t)j};
        uint64_t bits = random_bits(&random);
        double tilt =
            ((double)(bits & 0xffff) - 32767.5) * dx + ((double)(bits >> 48) - 32767.5) * dy;
        sum += tilt * (1 - dx * dx * (3 - 2 * fabs(dx))) * (1 - dy * dy * (3 - 2 * fabs(dy)));
    }
    return sum;
}

// Each octave is half as long and half as high as the last, and is turned so that no axis shows.
static double rough_at(const Landform *form, uint64_t seed, const float *node) {
    double x = node[0] / form->wavelength + 0.37, y = node[1] / form->wavelength + 0.61;
    double sum = 0, share = 1;
    for (uint64_t octave = 0; octave < MOST_OCTAVES; octave++) {
        sum += share * noise(seed + (octave << 56), x, y);
        double turned = 1.6 * x - 1.2 * y;
        y = 1.2 * x + 1.6 * y;
        x = turned;
        share /= 2;
        if (share * form->wavelength < 2 * form->cell)
            break;
    }
    return sum;
}

static void roughen(const Landform *form, uint64_t seed, float (*nodes)[3], size_t count) {
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        double value = rough_at(form, seed, nodes[i]);
        nodes[i][2] = (float)value;
        sum += value;
        squares += value * value;
    }
    double mean = sum / (double)count, spread = sqrt(squares / (double)count - mean * mean);
    for (size_t i = 0; i < count; i++)
        nodes[i][2] = spread > 0 ? (float)((nodes[i][2] - mean) / spread * form->roughness) : 0;
}

static double bump_at(const Bump *bump, Vec3 at) {
    Vec3 line = vec_sub(bump->to, bump->from), offset = vec_sub(at, bump->from);
    double length = vec_dot(line, line);
    if (length > 0)
        offset = vec_along(offset, line, -clamp(vec_dot(offset, line) / length, 0, 1));
    if (vec_dot(offset, offset) >= bump->radius * bump->radius)
        return 0;
    return bump->height * (1 + cos(PI * vec_length(offset) / bump->radius)) / 2;
}

// How far the sand waves and bumps stand into the water.
static double standing_at(const Landform *form, Vec3 wave, Vec3 at) {
    double sum = form->wave_height > 0 ? form->wave_height / 2 * cos(vec_dot(wave, at)) : 0;
    for (size_t i = 0; i < form->bump_count; i++)
        sum += bump_at(&form->bumps[i], at);
    return sum;
}

void landform_make(const Landform *form, uint64_t seed, float (*nodes)[3]) {
    size_t rows = landform_rows(form), columns = landform_columns(form);
    for (size_t row = 0; row < rows; row++) {
        for (size_t column = 0; column < columns; column++) {
            float *node = nodes[row * columns + column];
            node[0] = (float)(form->size.x * ((double)row / (double)(rows - 1) - 0.5));
            node[1] = (float)(form->size.y * ((double)column / (double)(columns - 1) - 0.5));
            node[2] = 0;
        }
    }
    if (form->roughness > 0)
        roughen(form, seed, nodes, rows * columns);
    Vec3 wave = vec_scale((Vec3){cos(form->wave_bearing), sin(form->wave_bearing), 0},
                          2 * PI / greater(form->wave_length, 1e-6));
    for (size_t i = 0; i < rows * columns; i++) {
        Vec3 own = {nodes[i][0], nodes[i][1], 0};
        double standing = standing_at(form, wave, vec_add(own, form->centre));
        bool is_edge = i < columns || i >= (rows - 1) * columns || (i + 1) % columns < 2;
        double z = form->depth + nodes[i][2] + vec_dot(form->slope, own);
        nodes[i][2] = (float)(!form->is_ice ? z - standing : is_edge ? 0 : z + standing);
    }
    if (form->is_ice)
        landform_open_leads(nodes, rows, columns);
}

static bool is_beside_ice(float (*nodes)[3], size_t rows, size_t columns, size_t index) {
    size_t row = index / columns, column = index % columns;
    for (size_t i = row - (row > 0); i <= row + 1 && i < rows; i++)
        for (size_t j = column - (column > 0); j <= column + 1 && j < columns; j++)
            if (nodes[i * columns + j][2] > 0)
                return true;
    return false;
}

void landform_open_leads(float (*nodes)[3], size_t rows, size_t columns) {
    for (size_t i = 0; i < rows * columns; i++)
        if (nodes[i][2] <= 0)
            nodes[i][2] = is_beside_ice(nodes, rows, columns, i) ? 0 : NAN;
}
