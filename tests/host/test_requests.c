// Requests that a world cannot grant.
#include "host/office.h"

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
