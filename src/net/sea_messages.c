#include "net/sea_messages.h"

#include <stdio.h>
#include <string.h>

Gpool__SeaReading draft_sea_reading(const char *sensor, const SeaReading *reading) {
    Gpool__SeaReading message = GPOOL__SEA_READING__INIT;
    message.sensor = (char *)sensor;
    message.type = (Gpool__SeaReading__Type)reading->type;
    message.number = reading->number;
    message.time = reading->time;
    message.n_values = message.n_anomaly = sea_value_count(reading->type);
    message.values = (double *)reading->values;
    message.anomaly = (double *)reading->anomaly;
    return message;
}

void read_sea_readings(const Gpool__SeaReadings *message, double now, Anomalies *anomalies) {
    anomalies->heard = now;
    anomalies->count = 0;
    for (size_t i = 0; message && i < message->n_readings && anomalies->count < MOST_SEA_SENSORS;
         i++) {
        const Gpool__SeaReading *each = message->readings[i];
        if ((unsigned)each->type >= SEA_SENSOR_TYPES)
            continue;
        snprintf(anomalies->names[anomalies->count], NAME_SIZE, "%s", each->sensor);
        SeaReading *reading = &anomalies->readings[anomalies->count++];
        *reading = (SeaReading){(SeaSensorType)each->type, each->number, .time = each->time};
        for (size_t j = 0; j < SEA_VALUES; j++) {
            reading->values[j] = j < each->n_values ? each->values[j] : NAN;
            reading->anomaly[j] = j < each->n_anomaly ? each->anomaly[j] : NAN;
        }
    }
}

void tell_place_trouble(const Notifier *notifier, const char *trouble, char told[NAME_SIZE]) {
    if (strncmp(trouble, told, NAME_SIZE - 1) == 0)
        return;
    snprintf(told, NAME_SIZE, "%s", trouble);
    if (told[0])
        notify(notifier, "warning: the robot %s", told);
    else
        notify(notifier, "the robot is back where the scene has data");
}

void take_anomalies(const Gpool__SeaReadings *message, double now, const Notifier *notifier,
                    Anomalies *anomalies) {
    read_sea_readings(message, now, anomalies);
    tell_place_trouble(notifier, message ? message->trouble : "", anomalies->trouble);
}
