#include "report/instrument_cells.h"

#include "base/sea_reading.h"
#include "net/navigation_messages.h"

#include <string.h>

// What the robot got, what a real device said, and what the ghost's read.
#define THREE(name) "," name "," name "_real," name "_ghost"

static const char *const NAVIGATION_COLUMNS[INSTRUMENTS] = {
    "t,ax,ay,az,p,q,r,roll,pitch,yaw", "t,depth,pressure", "t,heading,x_nt,y_nt,z_nt",
    "t,north,east,latitude,longitude", "t,u,v,w,altitude"};
static const char *const SEA_COLUMNS[SEA_SENSOR_TYPES] = {
    "t" THREE("temperature") THREE("salinity") THREE("conductivity") THREE("sound_speed")
        THREE("depth"),
    "t" THREE("x_nt") THREE("y_nt") THREE("z_nt") THREE("total_nt")};

static const Gpool__NavigationReading *navigation_in(const Record *record) {
    const Gpool__NavigationReading *message = (const Gpool__NavigationReading *)record->message;
    return record->message->descriptor == &gpool__navigation_reading__descriptor &&
                   (unsigned)message->type < INSTRUMENTS
               ? message
               : NULL;
}

static const Gpool__SeaReading *sea_in(const Record *record) {
    const Gpool__SeaReading *message = (const Gpool__SeaReading *)record->message;
    return record->message->descriptor == &gpool__sea_reading__descriptor &&
                   (unsigned)message->type < SEA_SENSOR_TYPES
               ? message
               : NULL;
}

bool instrument_table_of(const Record *record, InstrumentTable *table) {
    const Gpool__NavigationReading *navigation = navigation_in(record);
    const Gpool__SeaReading *sea = sea_in(record);
    if (!navigation && !sea)
        return false;
    const char *robot = record->topic + (record->topic[0] == '/');
    snprintf(table->robot, NAME_SIZE, "%.*s", (int)strcspn(robot, "/"), robot);
    bool is_dvl = navigation && (Instrument)navigation->type == INSTRUMENT_DVL;
    snprintf(table->part, NAME_SIZE, "%s%s", sea ? sea->sensor : navigation->sensor,
             is_dvl ? "-velocity" : ""); // its beams have a table too
    table->columns = sea ? SEA_COLUMNS[sea->type] : NAVIGATION_COLUMNS[navigation->type];
    return true;
}

static void write_body_vector(Frame frame, double *values, double unit) {
    for (size_t i = 0; i < 3; i++)
        values[i] /= i > 0 && frame == FRAME_ENU ? -unit : unit;
}

static void cells_navigation(FILE *output, Frame frame, const Gpool__NavigationReading *message) {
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

static void cells_sea(FILE *output, Frame frame, const Gpool__SeaReading *message) {
    const double *given[] = {message->n_fused ? message->fused : message->values, message->real,
                             message->values};
    const size_t counts[] = {message->n_fused ? message->n_fused : message->n_values,
                             message->n_real, message->number ? message->n_values : 0};
    SeaSensorType type = (SeaSensorType)message->type;
    double values[3][SEA_VALUES];
    for (size_t which = 0; which < 3; which++) {
        for (size_t i = 0; i < SEA_VALUES; i++)
            values[which][i] = i < counts[which] ? given[which][i] : NAN;
        if (type == SEA_MAGNETOMETER) {
            write_body_vector(frame, values[which], 1e-9);
            values[which][MAGNETIC_TOTAL] /= 1e-9;
        }
    }
    cell_number(output, message->time);
    for (size_t i = 0; i < 3 * sea_value_count(type); i++)
        cell_number(output, values[i % 3][i / 3]);
}

void cells_instrument(FILE *output, Frame frame, const Record *record) {
    const Gpool__NavigationReading *navigation = navigation_in(record);
    const Gpool__SeaReading *sea = sea_in(record);
    if (navigation)
        cells_navigation(output, frame, navigation);
    else if (sea)
        cells_sea(output, frame, sea);
}
