#include "viewer/draw/models.h"

#include "geometry/mesh_coarsen.h"

static const uint32_t SIDES[DETAIL_LEVELS] = {64, 40, 20, 12, 6};
static const double CELLS[DETAIL_LEVELS] = {1024, 256, 80, 24, 8}; // along the longest side

size_t model_level(double pixels) {
    size_t level = DETAIL_LEVELS - 1;
    while (level > 0 && pixels > 2.5 * CELLS[level])
        level--;
    return level;
}

static uint32_t add_pair(Mesh *mesh, Vec3 position, Vec3 normal) {
    mesh_add_vertex(mesh, position);
    return mesh_add_vertex(mesh, normal) / 2;
}

// A ring's radius and height, and its normal's parts outwards and along z.
typedef struct {
    double radius, z, outwards, along;
} Ring;

// Turns a profile, which runs towards +z, about that axis.
static void add_turned(Mesh *mesh, const Ring *rings, uint32_t count, uint32_t sides) {
    uint32_t first = (uint32_t)mesh->vertex_count / 2;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t side = 0; side < sides; side++) {
            double x = cos(2 * PI * side / sides), y = sin(2 * PI * side / sides);
            add_pair(mesh, (Vec3){rings[i].radius * x, rings[i].radius * y, rings[i].z},
                     (Vec3){rings[i].outwards * x, rings[i].outwards * y, rings[i].along});
        }
    for (uint32_t i = 0; i + 1 < count; i++)
        for (uint32_t side = 0; side < sides; side++) {
            uint32_t a = first + i * sides + side, b = first + i * sides + (side + 1) % sides;
            if (rings[i].radius > 1e-9)
                mesh_add_triangle(mesh, a, b, b + sides);
            if (rings[i + 1].radius > 1e-9)
                mesh_add_triangle(mesh, a, b + sides, a + sides);
        }
}

void model_add_facet(Mesh *model, Triangle triangle) {
    Vec3 normal = vec_unit(triangle_normal(triangle));
    uint32_t a = add_pair(model, triangle.a, normal), b = add_pair(model, triangle.b, normal);
    mesh_add_triangle(model, a, b, add_pair(model, triangle.c, normal));
}

static void add_box(Mesh *mesh) {
    Mesh box = mesh_box((Vec3){1, 1, 1});
    for (size_t i = 0; i < box.triangle_count; i++)
        model_add_facet(mesh, mesh_triangle(&box, i));
    mesh_free(&box);
}

Mesh model_of_form(Form form, size_t level) {
    Mesh mesh = {0};
    uint32_t sides = SIDES[level];
    if (form == FORM_BOX) {
        add_box(&mesh);
    } else if (form == FORM_CYLINDER) {
        add_turned(&mesh, (Ring[]){{0, -0.5, 0, -1}, {0.5, -0.5, 0, -1}}, 2, sides);
        add_turned(&mesh, (Ring[]){{0.5, -0.5, 1, 0}, {0.5, 0.5, 1, 0}}, 2, sides);
        add_turned(&mesh, (Ring[]){{0.5, 0.5, 0, 1}, {0, 0.5, 0, 1}}, 2, sides);
    } else {
        Ring rings[33];
        uint32_t bands = sides / 2;
        for (uint32_t i = 0; i <= bands; i++) {
            double outwards = sin(PI * i / bands), along = -cos(PI * i / bands);
            rings[i] = (Ring){outwards / 2, along / 2, outwards, along};
        }
        add_turned(&mesh, rings, bands + 1, sides);
    }
    return mesh;
}

Mesh model_simplified(const Mesh *mesh, size_t level) {
    return mesh_coarsen(mesh, CELLS[level]);
}
