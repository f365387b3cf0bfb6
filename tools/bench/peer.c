#include "bench/peer.h"

#include "bench/bench.h"
#include "bench/children.h"
#include "bench/race.h"
#include "world/fleet.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

static const char VARIABLE[] = "GHOSTPOOL_MUJOCO_PEER";

bool peer_is_built(void) {
    return getenv(VARIABLE);
}

// One body is replicated, since reading as many one by one takes MuJoCo most of a minute.
static void write_bodies(FILE *file, const Peer *peer, const Fleet *fleet) {
    enum { ROW = 40 };
    const VehicleModel *model = fleet->squads->model;
    Vec3 half = vec_scale(model->hull.size, 0.5);
    require(fleet->count % ROW == 0, "making rows of the fleet");
    fprintf(file,
            "<replicate count='%zu' offset='4 0 0'><replicate count='%d' offset='0 4 0'>"
            "<body><freejoint/><geom type='box' size='%g %g %g' mass='%g'/>",
            fleet->count / ROW, ROW, half.x, half.y, half.z, model->mass);
    double pitch = peer->range_pitch * DEGREE;
    for (int k = 0; !isnan(pitch) && k < 8; k++)
        fprintf(file, "<site name='r%d' zaxis='%g %g %g'/>", k, cos(pitch) * cos(k * PI / 4),
                -cos(pitch) * sin(k * PI / 4), sin(pitch));
    fputs("</body></replicate></replicate></worldbody>\n<sensor>", file);
    for (int k = 0; !isnan(pitch) && k < 8; k++)
        fprintf(file, "<rangefinder site='r%d' cutoff='20'/>", k);
    fputs("</sensor></mujoco>\n", file);
}

// Each choice is the cheaper for MuJoCo: Euler's rule, no gravity in place of buoyancy, its simpler
// model of drag, and no actuators, which would cost it far more than all the rest.
static void write_model(const char *path, const Peer *peer, const Fleet *fleet, double step,
                        double seabed) {
    FILE *file = fopen(path, "we");
    require(file, path);
    fprintf(file,
            "<mujoco><size memory='512M'/>"
            "<option timestep='%g' gravity='0 0 0' density='1026' viscosity='0.001'>"
            "<flag contact='%s'/></option>\n"
            "<worldbody><geom type='plane' size='0 0 1' pos='0 0 %g'/>\n",
            step, peer->contacts ? "enable" : "disable", -seabed);
    write_bodies(file, peer, fleet);
    fclose(file);
}

static void become_peer(const void *socket) {
    const char *program = getenv(VARIABLE);
    dup2(*(const int *)socket, STDIN_FILENO);
    dup2(STDIN_FILENO, STDOUT_FILENO);
    if (program)
        execl(program, program, "peer.xml", NULL);
}

static void take_step(Peer *peer) {
    require(send(peer->socket, "", 1, MSG_NOSIGNAL) == 1 &&
                recv(peer->socket, &peer->last, sizeof peer->last, MSG_WAITALL) ==
                    sizeof peer->last,
            "stepping MuJoCo");
    require(peer->last.warnings == 0, "MuJoCo stayed stable, and had the memory that it needed");
}

void peer_start(Peer *peer, const Fleet *fleet, double step, double seabed) {
    write_model("peer.xml", peer, fleet, step, seabed);
    int ends[2];
    require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0, "making sockets");
    start_function(become_peer, &ends[1]);
    close(ends[1]);
    peer->socket = ends[0];
    for (const VehicleState *state = fleet->states; state < fleet->states + fleet->count; state++) {
        Vec3 at = state->pose.position; // MuJoCo's z is up, so y and z are turned over
        PeerBody body = {{at.x, -at.y, -at.z}, state->helm.push[SURGE], -state->helm.push[YAW]};
        require(send(peer->socket, &body, sizeof body, MSG_NOSIGNAL) == sizeof body,
                "starting MuJoCo");
    }
    take_step(peer);
}

void peer_step(void *context, size_t turn) {
    Peer *peer = context;
    bool steps = turn % peer->every == 0;
    if (steps)
        take_step(peer);
    race_count_as(steps ? peer->last.seconds : NAN);
}
