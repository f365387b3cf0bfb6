// The second line of a bridge that is answered by a replica: to the far world itself. It keeps the
// replica current, and the robot present there. Nothing here waits. See docs/afar.md.
#ifndef GHOSTPOOL_BRIDGE_AFAR_FAR_LINE_H
#define GHOSTPOOL_BRIDGE_AFAR_FAR_LINE_H

#include "bridge/world_line.h"
#include "host/own_world.h"

enum { FAR_LINE_POLLS = 2 };

typedef struct FarLine FarLine;

// Starts the replica as `replica`. `near` is to be the session with that. All three must outlive
// the line. NULL with the error.
FarLine *far_line_open(const WorldLineSetup *setup, OwnWorld *replica, Session *near, double now,
                       Error *error);
void far_line_close(FarLine *line); // accepts NULL

// As world_line_prepare and world_line_service. It may send on `near`.
void far_line_prepare(FarLine *line, struct pollfd polls[FAR_LINE_POLLS], double *wake_at);
bool far_line_service(FarLine *line, const struct pollfd polls[FAR_LINE_POLLS], Error *error);

// What passes between the bridge and the replica.
void far_line_take_sense(FarLine *line, uint64_t id, const SenseRequest *request);
void far_line_take_sensed(FarLine *line, uint64_t id, const SenseReply *reply);
void far_line_take_reply(FarLine *line, const Gpool__Reply *reply);

// Whether the replica has been told all that is known, and may stand for the world.
bool far_line_vouches(const FarLine *line);
bool far_line_is_offline(const FarLine *line);

Session *far_line_session(FarLine *line);
void far_line_add_status(const FarLine *line, double now, char *text, size_t size);
void far_line_tell_totals(const FarLine *line);

#endif
