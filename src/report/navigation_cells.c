#include "report/navigation_cells.h"

#include "net/navigation_messages.h"

#include <string.h>

bool navigation_table_of(const Record *record, NavigationTable *table) {
    static const char *const columns[INSTRUMENTS] = {
        "t,ax,ay,az,p,q,r,roll,pitch,yaw", "t,depth,pressure", "t,heading,x_nt,y_nt,z_nt",
        "t,north,east,latitude,longitude", "t,u,v,w,altitude"};
    const Gpool__NavigationReading *message = (const Gpool__NavigationReading *)record->message;
    if (record->message->descriptor != &gpool__navigation_reading__descriptor ||
        (unsigned)message->type >= INSTRUMENTS)
        return false;
    const char *robot = record->topic + (record->topic[0] == '/');
    snprintf(table->robot, NAME_SIZE, "%.*s", (int)strcspn(robot, "/"), robot);
    snprintf(table->part, NAME_SIZE, "%s%s", message->sensor, // a DVL's beams have a table too
             (Instrument)message->type == INSTRUMENT_DVL ? "-velocity" : "");
    table->columns = columns[message->type];
    return true;
}

static void write_body_vector(Frame frame, double *values, double unit) {
    for (size_t i = 0; i < 3; i++)
        values[i] /= i > 0 && frame == FRAME_ENU ? -unit : unit;
}

void cells_navigation(FILE *output, Frame frame, const Record *record) {
    const Gpool__NavigationReading *message = (const Gpool__NavigationReading *)record->message;
    NavigationReading reading = read_navigation_reading(message);
    Instrument type = (Instrument)message->type;
    double *values = reading.values;
    if (type == INSTRUMENT_IMU || type == INSTRUMENT_DVL)
        write_body_vector(frame, values, 1);
    if (type == INSTRUMENT_IMU) {
        write_body_vector(frame, values + 3, DEGREE);
        Pose pose = {.attitude = quat_from_rpy((Vec3){values[6], values[7], values[8]})};
        Vec3 degrees = frame_write_pose(frame, pose).degrees;
        memcpy(values + 6, &degrees, sizeof degrees);
    } else if (type == INSTRUMENT_COMPASS) {
        values[0] /= DEGREE;
        write_body_vector(frame, values + 1, 1e-9);
    }
    cell_number(output, reading.time);
    for (size_t i = 0; i < instrument_values(type); i++) {
        if (type == INSTRUMENT_GPS && i >= 2 && !isnan(values[i]))
            fprintf(output, ",%.8f", values[i] / DEGREE);
        else
            cell_number(output, values[i]);
    }
}
