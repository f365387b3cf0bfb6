// Each beam, as far as the range that the robot was given, in the style of that range's source.
#include "viewer/sight.h"
#include "viewer/signs.h"

// With more robots than this, only the chosen one's are drawn.
enum { MOST_WITH_BEAMS = 8 };

static const double FADES_FROM = 2, GONE_AT = 5; // seconds since the reading

static Vec3 along_beam(const ShownBeam *beam, double range, double across, double down) {
    return pose_apply(
        beam->pose,
        vec_scale((Vec3){cos(across) * cos(down), sin(across) * cos(down), sin(down)}, range));
}

// The echo came from somewhere on the arc. It lies in the plane in which the beam is widest.
static void sketch_fan(const Sight *sight, const ShownBeam *beam, Colour colour) {
    bool upright = beam->height > beam->width;
    double angle = greater(beam->width, beam->height), range = beam->ranges.fused.range;
    int steps = (int)ceil(angle / (5 * DEGREE));
    Vec3 last = {0};
    for (int i = 0; steps > 0 && i <= steps; i++) {
        double turn = angle * ((double)i / steps - 0.5);
        Vec3 next = along_beam(beam, range, upright ? 0 : turn, upright ? turn : 0);
        if (i > 0) {
            sketch_triangle(sight_sketch(sight), (Triangle){beam->pose.position, last, next},
                            colour_faded(colour, 0.03), colour_faded(colour, 0.2));
            sketch_line(sight_sketch(sight), last, next,
                        (Stroke){colour_faded(colour, 0.75), 1.2, LINE_SOLID});
        }
        last = next;
    }
}

static void sketch_beam(const Sight *sight, const ShownBeam *beam, const Activity *robot,
                        const SensorSpec *sensor, double strength) {
    Ranges ranges = beam->ranges;
    Stroke stroke = source_stroke(ranges.fused.source, 2);
    stroke.colour = colour_faded(stroke.colour, strength);
    Vec3 from = beam->pose.position;
    if (!reading_is_hit(ranges.fused.range)) {
        bool clear = ranges.fused.range > 0;
        stroke.pattern = clear ? stroke.pattern : LINE_DOTTED;
        stroke.width = 1.5;
        double reach = clear ? lesser(sensor->max, sight->gaze.distance / 3) : robot->spec.radius;
        sketch_fading_line(sight_sketch(sight), from, along_beam(beam, reach, 0, 0), stroke,
                           colour_faded(stroke.colour, 0));
        return;
    }
    Vec3 end = along_beam(beam, ranges.fused.range, 0, 0);
    sketch_fan(sight, beam, stroke.colour);
    sketch_line(sight_sketch(sight), from, end, stroke);
    stroke.colour = colour_faded(stroke.colour, 0.35); // a hint of it through what hides it
    sketch_line(sight_overlay(sight), from, end, stroke);
    Point at;
    if (gaze_project(&sight->gaze, end, &at)) {
        easel_disc(sight->easel, at, 6, colour_faded(COLOUR_DEEP, 0.7 * strength));
        source_mark(sight->easel, at, 3.6, ranges.fused.source, strength);
    }
    // A real thing that the robot is not told of.
    if (reading_is_hit(ranges.real) && ranges.real < ranges.fused.range &&
        gaze_project(&sight->gaze, along_beam(beam, ranges.real, 0, 0), &at))
        easel_ring(sight->easel, at, 4,
                   (Stroke){colour_faded(COLOUR_REAL, strength), 1.5, LINE_SOLID});
}

static void sketch_beams_of(const Sight *sight, const Activity *robot) {
    for (size_t i = 0; i < robot->spec.sensor_count; i++) {
        const ShownSensor *sensor = robot->sensors[i];
        for (size_t part = 0; sensor && part < sensor->part_count; part++) {
            const ShownBeam *beam = &sensor->beams[part];
            double strength =
                (GONE_AT - (sight->feed->now - beam->ranges.at)) / (GONE_AT - FADES_FROM);
            if (beam->read && beam->placed && strength > 0)
                sketch_beam(sight, beam, robot, &robot->spec.sensors[i], lesser(strength, 1));
        }
    }
}

static void sketch_beams(const Sight *sight, void *state) {
    (void)state;
    for (size_t i = 0; i < sight->replica->robot_count; i++) {
        const Activity *robot = sight->replica->robots[i];
        if (!robot->departed &&
            (robot == sight->robot || sight->replica->robot_count <= MOST_WITH_BEAMS))
            sketch_beams_of(sight, robot);
    }
}

LAYER(beams, .order = 40, .sketch = sketch_beams)
