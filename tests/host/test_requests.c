// Requests that a world cannot grant.
#include "host/office.h"

#include <stdio.h>

TEST(a_full_world_turns_watchers_away_but_lets_a_robot_in) {
    Office *office = office_new("robots: [{name: tb, sensors: [{name: fore}]}]", false);
    Gpool__Probe probe = GPOOL__PROBE__INIT;
    for (unsigned agent = 1; agent < 4096; agent++)
        SEND(office, agent, PROBE, &probe);
    ASSERT_BODY(CALL(office, 4096, PROBE, &probe), PROBED);
    ASSERT_REFUSED(CALL(office, 4097, PROBE, &probe), QUOTA, "4096 agents");
    office_join(office, 4097, "tb");
    ASSERT_BODY(CALL(office, 1, PROBE, &probe), PROBED);
    host_advance(office->host, office->now += AGENT_SILENCE);
    ASSERT_BODY(CALL(office, 4098, PROBE, &probe), PROBED);
    office_free(office);
}

TEST(thirty_two_sensors_may_be_watched_at_once) {
    Office *office = office_new("robots: [{name: v, model: kinematic, count: 33, sensors:\n"
                                "  [{name: cam, type: camera, width: 8, height: 8}]}]",
                                false);
    Gpool__Peek peek = GPOOL__PEEK__INIT;
    char name[8];
    peek.robot = name;
    peek.sensor = "cam";
    for (int member = 1; member <= 33; member++) {
        snprintf(name, sizeof name, "v-%d", member);
        SEND(office, 1, PEEK, &peek);
    }
    ASSERT_BODY(office_reply(office, 32), PICTURES);
    ASSERT_REFUSED(office_reply(office, 33), QUOTA, "the most is 32");
    office->now += 2.1;
    uint64_t later = SEND(office, 1, PEEK, &peek);
    office_finish(office);
    ASSERT_BODY(office_reply(office, later), PICTURES);
    office_free(office);
}

TEST(a_replica_refuses_a_packet) {
    Office *office = office_new("robots: [{name: tb, sensors: [{type: modem}]}]", true);
    office_join(office, 1, "tb");
    Gpool__Post post = GPOOL__POST__INIT;
    post.data = (ProtobufCBinaryData){2, (uint8_t[]){'h', 'i'}};
    ASSERT_REFUSED(CALL(office, 1, POST, &post), BAD_INPUT, "a replica carries no packets");
    office_free(office);
}

TEST(a_fault_finds_its_part_among_the_most_that_a_vehicle_may_have) {
#define FOUR(text) text text text text
    Office *office = office_new(
        "robots: [{model: bluerov2, sensors: [" FOUR(FOUR("{type: dvl}, {type: dvl}, ")) "]}]",
        false);
    Gpool__VehicleOrder order = GPOOL__VEHICLE_ORDER__INIT;
    order.fault = GPOOL__VEHICLE_ORDER__FAULT__MEND;
    order.part = "dvl-32";
    Gpool__Drive drive = GPOOL__DRIVE__INIT;
    drive.n_orders = 1;
    drive.orders = (Gpool__VehicleOrder *[]){&order};
    ASSERT_BODY(CALL(office, 1, DRIVE, &drive), DRIVEN);
    order.part = "dvl-33";
    ASSERT_REFUSED(CALL(office, 1, DRIVE, &drive), BAD_INPUT, "has no part 'dvl-33'");
    office_free(office);
}
