// A device's frame through a tap that changes it, against a plain relay between the same sockets.
#include "base/maths.h"
#include "base/memory.h"
#include "bench/bench.h"
#include "bench/children.h"
#include "bench/race.h"
#include "protocols/mavlink_messages.h"
#include "protocols/ping.h"

#include <arpa/inet.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct {
    const char *title, *protocol, *sensor;
    double most; // milliseconds added
    size_t size;
    uint8_t frame[2048];
} Case;

typedef struct {
    const Case *what;
    int device, client;
    size_t sent, changed;
} Cable;

static int open_udp(struct sockaddr_in *address) {
    int descriptor = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    socklen_t size = sizeof *address;
    *address = (struct sockaddr_in){.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    require(bind(descriptor, (struct sockaddr *)address, size) == 0 &&
                getsockname(descriptor, (struct sockaddr *)address, &size) == 0,
            "opening a socket");
    return descriptor;
}

static void aim_udp(int descriptor, const struct sockaddr_in *address) {
    require(connect(descriptor, (const struct sockaddr *)address, sizeof *address) == 0,
            "aiming a socket");
}

static void run_relay(const void *ends) {
    const int *descriptors = ends;
    uint8_t bytes[4096];
    for (struct pollfd in = {descriptors[0], POLLIN, 0}; poll(&in, 1, -1) > 0;)
        send(descriptors[1], bytes, (size_t)recv(in.fd, bytes, sizeof bytes, 0), 0);
}

static Cable lay_cable(const Case *what, bool tapped) {
    struct sockaddr_in device, client, in, out;
    Cable cable = {.what = what, .device = open_udp(&device), .client = open_udp(&client)};
    int ends[2] = {open_udp(&in), open_udp(&out)};
    aim_udp(ends[1], &client);
    aim_udp(cable.device, &in);
    if (!tapped)
        start_function(run_relay, ends);
    close(ends[0]);
    close(ends[1]);
    if (!tapped)
        return cable;
    write_text("taps.yaml",
               "format: 1\npool: {size: [10, 5, 3]}\nseabed: {depth: 2.5}\nobstacles:\n"
               "- {shape: box, size: [0.2, 3, 3], position: [1.5, 0, 1.5]}\n"
               "- {shape: cylinder, radius: 0.1, height: 3, position: [1, 0.1, 1.5]}\n"
               "robots: [{position: [0, 0, 1], sensors: [{name: s, %s}]}]\n",
               what->sensor);
    write_text(
        "rig.yaml",
        "format: 1\npose: fixed\ntaps: [{sensor: s, protocol: %s, device: 'udpin:127.0.0.1:%d', "
        "client: 'udpout:127.0.0.1:%d'}]\n",
        what->protocol, ntohs(in.sin_port), ntohs(client.sin_port));
    start_ghostpool((const char *[]){"bridge", "taps.yaml", "--rig", "rig.yaml", "--quiet", NULL});
    return cable;
}

static void pass_frame(void *context, size_t turn) {
    (void)turn;
    Cable *cable = context;
    uint8_t got[4096];
    require(send(cable->device, cable->what->frame, cable->what->size, 0) > 0, "sending a frame");
    ssize_t size = recv(cable->client, got, sizeof got, 0);
    cable->sent++;
    cable->changed += (size_t)size != cable->what->size ||
                      memcmp(got, cable->what->frame, cable->what->size) != 0;
}

static void compare(const Case *what) {
    Cable cables[] = {lay_cable(what, false), lay_cable(what, true)};
    Contender contenders[] = {{.name = "plain relay", pass_frame, &cables[0]},
                              {.name = "tap", pass_frame, &cables[1]}};
    race(what->title, contenders, 2, 3000);
    require(cables[0].changed == 0 && cables[1].changed > cables[1].sent * 99 / 100,
            "the frames were fused");
    judge("the tap adds", (contenders[1].median - contenders[0].median) * 1e3, what->most, " ms");
    for (size_t i = 0; i < 2; i++) {
        close(cables[i].device);
        close(cables[i].client);
    }
    stop_children();
}

static size_t write_dvl_report(char *text) {
    const char *beam =
        "\"velocity\":0.00010825289791682735,\"distance\":5.5568000078201294,"
        "\"rssi\":-30.494251251220703,\"nsd\":-88.73271179199219,\"beam_valid\":true}";
    return (size_t)sprintf(
        text,
        "{\"time\":106.3935775756836,\"vx\":-3.713480691658333e-05,\"vy\":0.1,\"vz\":0,\"fom\":0."
        "002,"
        "\"covariance\":[[4e-06,0,0],[0,4e-06,0],[0,0,1e-06]],\"altitude\":5.1349815273284912,"
        "\"transducers\":[{\"id\":0,%s,{\"id\":1,%s,{\"id\":2,%s,{\"id\":3,%s],\"velocity_valid\":"
        "true,"
        "\"status\":0,\"format\":\"json_v3.1\",\"type\":\"velocity\"}\r\n",
        beam, beam, beam, beam);
}

BENCH_CASE(taps, "taps") {
    const char *down = "rpy: [0, -90, 0], beam: 25";
    Case cases[] = {{.title = "A 1200-sample Ping360 frame", "ping360", "type: ping360", 1},
                    {.title = "A Ping1D profile", "ping1d", down, 0.2},
                    {.title = "DISTANCE_SENSOR", "mavlink", down, 0.2},
                    {.title = "OBSTACLE_DISTANCE, 72 sectors", "mavlink", "type: ring", 0.2},
                    {.title = "A DVL report in JSON", "dvl", "type: dvl", 0.2},
                    {.title = "NMEA DBT", "nmea", down, 0.2}};
    uint8_t sweep[1214] = {1, 0, 200, 0, 11, 0, 88, 0, 0xee, 2, 0xb0, 4, 0xb0, 4};
    uint8_t profile[226] = {0x88, 0x13, [4] = 100, [6] = 50, [16] = 0x10, 0x27, [24] = 200};
    cases[0].size =
        ping_encode((PingMessage){PING360_DATA, sweep, sizeof sweep}, 2, cases[0].frame);
    cases[1].size =
        ping_encode((PingMessage){PING1D_PROFILE, profile, sizeof profile}, 1, cases[1].frame);
    SensorSpec sensor = {.width = 5 * DEGREE, .min = 0.2, .max = 50};
    MavlinkMessage distance = distance_sensor_new(&sensor, 0, ORIENTATION_DOWN, 0),
                   ring = ring_new(&sensor, 0);
    cases[2].size = mavlink_encode(&distance, cases[2].frame);
    cases[3].size = mavlink_encode(&ring, cases[3].frame);
    cases[4].size = write_dvl_report((char *)cases[4].frame);
    cases[5].size =
        (size_t)sprintf((char *)cases[5].frame, "$IIDBT,034.25,f,010.44,M,005.64,F*27\r\n");
    pin_to_one_core(true);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        compare(&cases[i]);
}
