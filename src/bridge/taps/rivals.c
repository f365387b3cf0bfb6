#include "bridge/taps/rivals.h"

#include "protocols/mavlink_messages.h"

static void take(void *context, const uint8_t *bytes, size_t size, bool is_frame, double now) {
    (void)size, (void)now;
    RivalWatch *watch = context;
    MavlinkMessage message;
    DistanceSensor sensor;
    if (!is_frame)
        return;
    mavlink_decode(bytes, &message);
    // The autopilot reports the reading that it has, which may be ours.
    if (!distance_sensor_read(&message, &sensor) || !watch->ours->sensors[sensor.orientation] ||
        message.component == MAVLINK_AUTOPILOT || message.component == MAVLINK_OWN_COMPONENT)
        return;
    notify(&watch->notifier,
           "warning: MAVLink sender %d/%d also sends DISTANCE_SENSOR with orientation %d, so the "
           "autopilot mixes its readings with those of '%s'; turn that sender off in BlueOS",
           message.system, message.component, sensor.orientation,
           watch->ours->sensors[sensor.orientation]);
    watch->ours->sensors[sensor.orientation] = NULL;
}

void rival_watch_start(RivalWatch *watch, Orientations *ours, Notifier notifier,
                       double seconds_per_byte) {
    watch->ours = ours;
    watch->notifier = notifier;
    frame_reader_start(&watch->reader, &MAVLINK_FRAMING, seconds_per_byte, take, watch);
}
