#include "cli/check_sea.h"

#include "ocean/grids/quantity.h"

json_t *json_measure(double number) {
    return isfinite(number) ? json_real(round(number * 1e9) / 1e9 + 0.0) : json_null();
}

json_t *json_vector(Frame frame, Vec3 vector) {
    vector = frame_convert(frame, vector);
    return isfinite(vec_length(vector)) ? json_pack("[ooo]", json_measure(vector.x),
                                                    json_measure(vector.y), json_measure(vector.z))
                                        : json_null();
}

// x and y are the scene's, but z is a depth.
static Bounds extent_of(const Body *body, Frame frame) {
    Bounds own = relief_bounds(body->shape->relief);
    Vec3 low = frame_convert(frame, vec_add(own.low, body->pose.position));
    Vec3 high = frame_convert(frame, vec_add(own.high, body->pose.position));
    return (Bounds){{low.x, low.y, own.low.z + 0.0}, {high.x, high.y, own.high.z + 0.0}};
}

static json_t *describe_relief(const Body *body, Frame frame) {
    if (!body->shape)
        return json_null();
    const Lattice *lattice = relief_lattice(body->shape->relief);
    Bounds extent = extent_of(body, frame);
    return json_pack("{s[II] s[ff] s[ff] s[ff]}", "nodes", (json_int_t)lattice->rows,
                     (json_int_t)lattice->columns, "x", extent.low.x, extent.high.x, "y",
                     extent.low.y, extent.high.y, "depth", extent.low.z, extent.high.z);
}

void check_sea_json(const World *world, json_t *whole) {
    const Terrain *terrain = &world->view->terrain;
    json_object_set_new(whole, "terrain", describe_relief(&terrain->bed, world->scene->frame));
    json_object_set_new(whole, "ice", describe_relief(&terrain->ice, world->scene->frame));
}

static void print_relief(const char *name, const Body *body, Frame frame) {
    if (!body->shape)
        return;
    const Lattice *lattice = relief_lattice(body->shape->relief);
    Bounds extent = extent_of(body, frame);
    printf("virtual %s: %zu by %zu nodes, x %.6g to %.6g, y %.6g to %.6g, %.4g to %.4g m deep\n",
           name, lattice->rows, lattice->columns, extent.low.x, extent.high.x, extent.low.y,
           extent.high.y, extent.low.z, extent.high.z);
}

// The commonest slip in fitting a site to a pool.
static void doubt_hiding(const World *world) {
    const Shape *bed = world->view->terrain.bed.shape;
    double floor = world->pool->bounds.high.z;
    if (bed && world->pool->side_count > 0 && relief_bounds(bed->relief).low.z >= floor + 0.01)
        notify(&NOTIFY_STDERR,
               "warning: all of the seabed lies below the pool's floor (%g m), which hides it in "
               "'min' fusion; raise it with the site's 'scale' or 'shift'",
               floor);
}

static void print_field(const char *name, const SeaField *field) {
    printf("field %s: %zu by %zu cells, %zu depths from %g to %g m", name, field->rows.count,
           field->columns.count, field->depths.count, field->depths.values[0],
           field->depths.values[field->depths.count - 1]);
    if (field->times.count > 1)
        printf(", %zu times up to %.0f s", field->times.count,
               field->times.values[field->times.count - 1]);
    putchar('\n');
}

void check_sea_print(const World *world) {
    const SeaSpec *spec = sea_spec(world->sea);
    print_relief("seabed", &world->view->terrain.bed, world->scene->frame);
    doubt_hiding(world);
    print_relief("ice", &world->view->terrain.ice, world->scene->frame);
    for (size_t kind = 0; kind < FIELD_KINDS; kind++)
        if (sea_site_fields(world->sea)->of[kind])
            print_field(QUANTITY_NAMES[kind], sea_site_fields(world->sea)->of[kind]);
    double drift = vec_length(sea_drift(world->sea, (Vec3){0, 0, 0}, 0));
    if (drift > 0 || spec->current_count > 0)
        printf("current: %.2f m/s at the origin's surface, at the start\n", drift);
    if (vec_length(spec->wind) > 0)
        printf("wind: %g m/s\n", vec_length(spec->wind));
    if (spec->waves.height > 0)
        printf("waves: %.3g m significant height, %.3g s peak period\n", spec->waves.height,
               2 * PI / spec->waves.frequency);
    if (spec->plume_count + spec->dipole_count > 0)
        printf("plumes: %zu; magnetic sources: %zu\n", spec->plume_count, spec->dipole_count);
}
