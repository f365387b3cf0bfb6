#include "scene/read_optics.h"

#include "scene/fields.h"

Optics read_optics(Yaml *yaml, const YamlNode *water) {
    Optics optics = DEFAULT_OPTICS;
    optics.jerlov = (Jerlov)field_choice(yaml, water, "jerlov", JERLOV_NAMES, (int)optics.jerlov);
    field_number(yaml, water, "daylight", (Span){0, 200000}, &optics.daylight);
    return optics;
}
