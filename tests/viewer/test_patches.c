#include "support/suite.h"
#include "viewer/draw/patches.h"

static const Area SCREEN = {0, 0, 1280, 720};

// Level, with cells of a metre, and a hole round the node at 3, 3.
static Relief *plain(size_t rows, size_t columns) {
    Lattice lattice = lattice_new(rows, columns);
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++) {
            float *node = lattice.nodes[row * columns + column];
            node[0] = (float)row;
            node[1] = (float)column;
            node[2] = row == 3 && column == 3 ? NAN : 20;
        }
    return relief_new(lattice, 100);
}

static double area_of(const Relief *relief, const Patch *patches, size_t count) {
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        Mesh mesh = patch_mesh(relief_lattice(relief), patches[i], true);
        for (size_t j = 0; j < mesh.triangle_count; j++) {
            const uint32_t *pairs = mesh.triangles[j];
            Triangle triangle = {mesh_vertex(&mesh, 2 * (size_t)pairs[0]),
                                 mesh_vertex(&mesh, 2 * (size_t)pairs[1]),
                                 mesh_vertex(&mesh, 2 * (size_t)pairs[2])};
            area += fabs(triangle_normal(triangle).z) / 2;
        }
        mesh_free(&mesh);
    }
    return area;
}

TEST(patches_cover_a_relief_once_and_leave_its_holes) {
    Relief *relief = plain(50, 38);
    Patch patches[MOST_PATCHES];
    Gaze gaze = gaze_of(&(Viewpoint){VIEW_PLAN, {25, 19, 20}, .distance = 70}, SCREEN);
    size_t count = patches_choose(relief, (Vec3){0}, &gaze, SCREEN, patches);
    ck_assert_double_eq_tol(area_of(relief, patches, count), 49 * 37 - 4, 1e-6);
    relief_free(relief);
}

TEST(patches_are_finest_near_the_eye_and_few_from_afar) {
    Relief *relief = plain(600, 600);
    Patch patches[MOST_PATCHES];
    Gaze near = gaze_of(&(Viewpoint){VIEW_ORBIT, {40, 300, 20}, 20, .tilt = 0.2}, SCREEN);
    size_t count = patches_choose(relief, (Vec3){0}, &near, SCREEN, patches), fine = 0;
    for (size_t i = 0; i < count; i++) {
        fine += patches[i].stride == 1;
        ck_assert(patches[i].row > 64 || patches[i].stride == 1);
        ck_assert(patches[i].row < 400 || patches[i].stride > 1);
    }
    ck_assert_uint_gt(fine, 0);
    Gaze far = gaze_of(&(Viewpoint){VIEW_PLAN, {300, 300, 20}, .distance = 10000}, SCREEN);
    ck_assert_uint_eq(patches_choose(relief, (Vec3){0}, &far, SCREEN, patches), 1);
    relief_free(relief);
}
