// Swims north along the middle of a 10 x 5 m pool, from x = -4 m at 0.5 m/s for 8 s, and prints
// the ranges that it would steer by. Its eight level range finders sit at its centre, 45 degrees
// apart, clockwise from the bow. Their "real" ranges are worked out from the walls.
#include "board.h"
#include "gpfw_robot.h"

#define SENSOR_COUNT 8
#define ALL_SENSORS 0xFF

enum { POSE_PERIOD_MS = 100, RANGE_PERIOD_MS = 500, SWIM_MS = 8000 };
enum { START_X_MM = -4000, DEPTH_MM = 750, SPEED_MM_A_SECOND = 500 };
enum { END_WALL_MM = 5000, SIDE_WALL_MM = 2500 };

static gpfw_robot robot;
static gpfw_sensor sensors[SENSOR_COUNT];

static int32_t x_mm_at(int32_t swum_ms) {
    return START_X_MM + swum_ms * SPEED_MM_A_SECOND / 1000;
}

static uint32_t diagonal_mm(uint32_t end_wall_mm) {
    uint32_t nearer_mm = end_wall_mm < SIDE_WALL_MM ? end_wall_mm : SIDE_WALL_MM;
    return (nearer_mm * 141421 + 50000) / 100000;
}

static void measure_ranges(int32_t x_mm, uint32_t *ranges_mm) {
    ranges_mm[0] = (uint32_t)(END_WALL_MM - x_mm);
    ranges_mm[4] = (uint32_t)(END_WALL_MM + x_mm);
    ranges_mm[2] = ranges_mm[6] = SIDE_WALL_MM;
    ranges_mm[1] = ranges_mm[7] = diagonal_mm(ranges_mm[0]);
    ranges_mm[3] = ranges_mm[5] = diagonal_mm(ranges_mm[4]);
}

static void report(int32_t x_mm, uint16_t sampled) {
    gpfw_pose pose = {{x_mm, 0, DEPTH_MM}, {0, 0, 0}};
    uint32_t ranges_mm[SENSOR_COUNT];
    uint8_t wire[GPFW_REPORT_BYTES(SENSOR_COUNT)];
    if (sampled)
        measure_ranges(x_mm, ranges_mm);
    size_t size = gpfw_robot_report(&robot, board_now_ms(), &pose, sampled, ranges_mm, wire);
    board_link_send(wire, size);
}

static void listen_for(uint32_t duration_ms) {
    uint32_t start_ms = board_now_ms();
    while (board_now_ms() - start_ms < duration_ms) {
        board_idle();
        for (uint8_t byte; board_link_receive(&byte);)
            gpfw_robot_receive(&robot, board_now_ms(), &byte, 1);
    }
}

static void print_thousandths(int32_t value) {
    char text[16];
    char *first = text + sizeof text;
    uint32_t rest = value < 0 ? 0 - (uint32_t)value : (uint32_t)value;
    *--first = 0;
    for (int digits = 0; digits < 4 || rest > 0; digits++, rest /= 10) {
        if (digits == 3)
            *--first = '.';
        *--first = (char)('0' + rest % 10);
    }
    if (value < 0)
        *--first = '-';
    board_print(first);
}

static void print_readings(int32_t swum_ms) {
    char sources[SENSOR_COUNT + 1];
    uint32_t now_ms = board_now_ms();
    print_thousandths(swum_ms);
    board_print(",");
    print_thousandths(x_mm_at(swum_ms));
    board_print(",");
    for (uint8_t sensor = 0; sensor < SENSOR_COUNT; sensor++) {
        gpfw_reading reading = gpfw_robot_reading(&robot, now_ms, sensor);
        if (gpfw_is_hit(reading.range_mm))
            print_thousandths((int32_t)reading.range_mm);
        else
            board_print(reading.range_mm == GPFW_RANGE_CLEAR ? "inf" : "nan");
        board_print(",");
        sources[sensor] = "rvs"[reading.source];
    }
    sources[SENSOR_COUNT] = 0;
    board_print(sources);
    board_print(gpfw_robot_contact(&robot, now_ms) ? ",1\n" : ",0\n");
}

int main(void) {
    gpfw_robot_init(&robot, sensors, SENSOR_COUNT);
    board_print("t,x,r0,r1,r2,r3,r4,r5,r6,r7,sources,contact\n");
    for (int32_t sample_ms = 0; sample_ms < SWIM_MS; sample_ms += RANGE_PERIOD_MS) {
        for (int32_t since_ms = 0; since_ms < RANGE_PERIOD_MS; since_ms += POSE_PERIOD_MS) {
            report(x_mm_at(sample_ms + since_ms), since_ms == 0 ? ALL_SENSORS : 0);
            listen_for(POSE_PERIOD_MS);
        }
        print_readings(sample_ms);
    }
    return 0;
}
