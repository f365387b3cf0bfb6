// One forward range finder, fused with a virtual world over the board's serial port:
//
//     ghostpool bridge SCENE --link serial:/dev/ttyACM0:9600
//
// The LED lights when anything, real or virtual, is nearer than a metre. Replace estimate_pose and
// measure_range with the robot's own.
#include <gpfw_robot.h>

const uint8_t FORE = 0, SENSOR_COUNT = 1;
const uint32_t POSE_PERIOD_MS = 100;
const uint8_t POSES_A_RANGE = 10;
const uint32_t TOO_NEAR_MM = 1000;

static gpfw_robot robot;
static gpfw_sensor sensors[SENSOR_COUNT];

// North-east-down. This one creeps north from x = -4 m, and starts again each minute.
static gpfw_pose estimate_pose(uint32_t now_ms) {
    gpfw_pose pose = {{-4000 + (int32_t)(now_ms % 60000 / 10), 0, 750}, {0, 0, 0}};
    return pose;
}

// Millimetres, GPFW_RANGE_CLEAR or GPFW_RANGE_INVALID. This one is an analogue sensor of 10 m.
static uint32_t measure_range() {
    uint32_t level = analogRead(A0);
    return level >= 1023 ? GPFW_RANGE_CLEAR : level * 10000 / 1023;
}

static void report(uint32_t now_ms, bool with_range) {
    gpfw_pose pose = estimate_pose(now_ms);
    uint32_t ranges_mm[SENSOR_COUNT] = {with_range ? measure_range() : GPFW_RANGE_INVALID};
    uint16_t sampled = with_range ? GPFW_SENSOR_BIT(FORE) : 0;
    uint8_t wire[GPFW_REPORT_BYTES(SENSOR_COUNT)];
    size_t size = gpfw_robot_report(&robot, now_ms, &pose, sampled, ranges_mm, wire);
    // Serial.write would wait for room. A dropped report only expires.
    if ((size_t)Serial.availableForWrite() >= size)
        Serial.write(wire, size);
}

void setup() {
    pinMode(LED_BUILTIN, OUTPUT);
    Serial.begin(9600);
    gpfw_robot_init(&robot, sensors, SENSOR_COUNT);
}

void loop() {
    static uint32_t reported_ms;
    static uint8_t poses_since_range;
    uint32_t now_ms = millis();

    for (int waiting = Serial.available(); waiting > 0; waiting--) {
        uint8_t received = (uint8_t)Serial.read();
        gpfw_robot_receive(&robot, now_ms, &received, 1);
    }
    if (now_ms - reported_ms >= POSE_PERIOD_MS) {
        reported_ms = now_ms;
        report(now_ms, poses_since_range == 0);
        poses_since_range = (poses_since_range + 1) % POSES_A_RANGE;
    }

    uint32_t ahead_mm = gpfw_robot_reading(&robot, now_ms, FORE).range_mm;
    digitalWrite(LED_BUILTIN, gpfw_is_hit(ahead_mm) && ahead_mm < TOO_NEAR_MM);
}
