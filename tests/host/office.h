// A host on a virtual clock, with agents that are known by small numbers.
#ifndef GHOSTPOOL_TESTS_HOST_OFFICE_H
#define GHOSTPOOL_TESTS_HOST_OFFICE_H

#include "host/host_state.h"
#include "support/suite.h"

enum { MOST_ASKED = 8192 };

typedef struct {
    double now;
    Gpool__WorldStart start;
    Scene *scene;
    World *world;
    Host *host;
    uint64_t asked;
    Gpool__Reply *replies[MOST_ASKED]; // by id; NULL until it comes
} Office;

// The scene goes on from "format: 1". Uploaded files are in the scratch folder.
Office *office_new(const char *scene, bool follows);
void office_free(Office *office);

// Returns the request's id.
#define SEND(office, agent, KIND, body)                                                            \
    office_send(office, agent, GPOOL__REQUEST__BODY_##KIND, body)
uint64_t office_send(Office *office, unsigned agent, Gpool__Request__BodyCase kind, void *body);
// For one that is answered at once.
#define CALL(office, agent, KIND, body) office_reply(office, SEND(office, agent, KIND, body))
// It fails the test if none has come.
const Gpool__Reply *office_reply(const Office *office, uint64_t id);

// A step at a time.
void office_run(Office *office, double seconds);
// Waits for the other threads, with the clock standing.
void office_finish(Office *office);

void office_join(Office *office, unsigned agent, const char *robot);
// Puts the agent's robot there, facing north, and reads its first sensor.
const Gpool__Sensed *office_sense(Office *office, unsigned agent, Vec3 at);

Gpool__Edit edit_of(Gpool__Edit__Action action, const char *name, const char *definition);

#define ASSERT_REFUSED(reply, why, part)                                                           \
    do {                                                                                           \
        const Gpool__Reply *refused = (reply);                                                     \
        ck_assert_int_eq(refused->body_case, GPOOL__REPLY__BODY_REFUSAL);                          \
        ASSERT_CONTAINS(refused->refusal->text, part);                                             \
        ck_assert_int_eq(refused->refusal->cause, CAUSE(why));                                     \
    } while (0)
#define ASSERT_BODY(reply, KIND) ck_assert_int_eq((reply)->body_case, GPOOL__REPLY__BODY_##KIND)

#endif
