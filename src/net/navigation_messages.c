#include "net/navigation_messages.h"

#include <math.h>

Gpool__NavigationReading draft_navigation_reading(const char *sensor, Instrument type,
                                                  const NavigationReading *reading) {
    Gpool__NavigationReading message = GPOOL__NAVIGATION_READING__INIT;
    message.sensor = (char *)sensor;
    message.type = (Gpool__NavigationReading__Type)type;
    message.number = reading->number;
    message.time = reading->time;
    message.n_values = reading->valid ? instrument_values(type) : 0;
    message.values = (double *)reading->values;
    return message;
}

NavigationReading read_navigation_reading(const Gpool__NavigationReading *message) {
    size_t count = instrument_values((Instrument)message->type);
    NavigationReading reading = {message->number, message->time,
                                 .valid = (unsigned)message->type < INSTRUMENTS &&
                                          message->n_values >= count};
    for (size_t i = 0; i < MOST_NAVIGATION_VALUES; i++)
        reading.values[i] = reading.valid && i < count ? message->values[i] : NAN;
    return reading;
}
