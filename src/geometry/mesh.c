#include "geometry/mesh.h"

#include "base/memory.h"
#include "geometry/skin.h"

uint32_t mesh_add_vertex(Mesh *mesh, Vec3 vertex) {
    // One to spare: Embree reads the last vertex as four floats.
    mesh->vertices = memory_reserve(mesh->vertices, &mesh->vertex_capacity, mesh->vertex_count + 2,
                                    sizeof *mesh->vertices);
    float *added = mesh->vertices[mesh->vertex_count];
    added[0] = (float)vertex.x;
    added[1] = (float)vertex.y;
    added[2] = (float)vertex.z;
    return (uint32_t)mesh->vertex_count++;
}

void mesh_add_triangle(Mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    mesh->triangles = memory_reserve(mesh->triangles, &mesh->triangle_capacity,
                                     mesh->triangle_count + 2, sizeof *mesh->triangles);
    uint32_t *added = mesh->triangles[mesh->triangle_count++];
    added[0] = a;
    added[1] = b;
    added[2] = c;
}

void mesh_free(Mesh *mesh) {
    free(mesh->vertices);
    free(mesh->triangles);
    skin_free(mesh->skin);
    *mesh = (Mesh){0};
}

Bounds mesh_bounds(const Mesh *mesh, Pose pose) {
    Bounds bounds = BOUNDS_EMPTY;
    for (size_t i = 0; i < mesh->triangle_count; i++)
        for (size_t corner = 0; corner < 3; corner++)
            bounds = bounds_include(
                bounds, pose_apply(pose, mesh_vertex(mesh, mesh->triangles[i][corner])));
    return bounds;
}

// Adds a vertical edge; the edges of a prism go round from +x towards +y.
static void add_upright(Mesh *mesh, double x, double y, double height) {
    mesh_add_vertex(mesh, (Vec3){x, y, -height / 2});
    mesh_add_vertex(mesh, (Vec3){x, y, height / 2});
}

// Halving the arc each time keeps most triangles small, where a fan would make them all long.
static void add_caps(Mesh *mesh, uint32_t first, uint32_t last, uint32_t sides) {
    if (last - first < 2)
        return;
    uint32_t middle = (first + last) / 2;
    uint32_t a = 2 * first, b = 2 * middle, c = 2 * (last % sides);
    if (a != c) {
        mesh_add_triangle(mesh, a, c, b);
        mesh_add_triangle(mesh, a + 1, b + 1, c + 1);
    }
    add_caps(mesh, first, middle, sides);
    add_caps(mesh, middle, last, sides);
}

static void close_prism(Mesh *mesh) {
    uint32_t sides = (uint32_t)mesh->vertex_count / 2;
    for (uint32_t i = 0; i < sides; i++) {
        uint32_t here = 2 * i, next = 2 * ((i + 1) % sides);
        mesh_add_triangle(mesh, here, next, next + 1);
        mesh_add_triangle(mesh, here, next + 1, here + 1);
    }
    add_caps(mesh, 0, sides, sides);
}

Mesh mesh_box(Vec3 size) {
    Mesh mesh = {0};
    add_upright(&mesh, size.x / 2, size.y / 2, size.z);
    add_upright(&mesh, -size.x / 2, size.y / 2, size.z);
    add_upright(&mesh, -size.x / 2, -size.y / 2, size.z);
    add_upright(&mesh, size.x / 2, -size.y / 2, size.z);
    close_prism(&mesh);
    return mesh;
}

static int cylinder_sides(double radius_x, double radius_y) {
    const double tolerance = 1e-4;
    double widest_step = sqrt(8 * tolerance / greater(radius_x, radius_y));
    // A multiple of four puts a vertex at each end of both axes.
    return 4 * (int)clamp(ceil(PI / 2 / widest_step), 4, 4096);
}

size_t mesh_cylinder_triangles(double radius_x, double radius_y) {
    return 4 * (size_t)cylinder_sides(radius_x, radius_y) - 4;
}

Mesh mesh_cylinder(double radius_x, double radius_y, double height) {
    int sides = cylinder_sides(radius_x, radius_y);
    Mesh mesh = {0};
    for (int i = 0; i < sides; i++)
        add_upright(&mesh, radius_x * cos(2 * PI * i / sides), radius_y * sin(2 * PI * i / sides),
                    height);
    close_prism(&mesh);
    return mesh;
}
