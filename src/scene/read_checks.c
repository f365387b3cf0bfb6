#include "scene/read_checks.h"

#include "scene/fields.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static void read_zone(Yaml *yaml, const YamlNode *map, Frame frame, size_t number, Zone *zone) {
    if (!fields_allow(yaml, map, "a zone", WORDS("name", "position", "radius", "size")))
        return;
    if (!field_name(yaml, map, "name", zone->name))
        snprintf(zone->name, NAME_SIZE, "zone-%zu", number);
    fields_require(yaml, map, "position", "[4, 0, 1]");
    field_vector(yaml, map, "position", A_POSITION, &zone->centre);
    bool ball = field_number(yaml, map, "radius", A_SIZE, &zone->radius);
    if (ball == field_vector(yaml, map, "size", A_SIZE, &zone->size))
        yaml_complain(yaml, field_place(map, "size"),
                      "a zone is a ball or a box; give either 'radius' or 'size'");
    zone->centre = frame_convert(frame, zone->centre);
    zone->size = vec_abs(frame_convert(frame, zone->size));
}

void read_checks(Yaml *yaml, const YamlNode *map, Frame frame, Checks *checks) {
    *checks = (Checks){.clearance = NAN, .within = NAN, .stale = NAN};
    if (!fields_allow(yaml, map, "the checks",
                      WORDS("no_collision", "clearance", "reach", "within", "stale")))
        return;
    checks->any = checks->no_collision = field_switch(yaml, map, "no_collision", false);
    checks->any |= field_number(yaml, map, "clearance", A_DISTANCE, &checks->clearance);
    checks->any |= field_number(yaml, map, "within", (Span){1e-3, 1e7}, &checks->within);
    checks->any |= field_number(yaml, map, "stale", A_SHARE, &checks->stale);
    const YamlNode *list = field_list(yaml, map, "reach", MOST_ZONES);
    checks->zone_count = list->count;
    checks->any |= list->count > 0;
    for (size_t i = 0; i < list->count; i++)
        read_zone(yaml, list->children[i], frame, i + 1, &checks->zones[i]);
}
