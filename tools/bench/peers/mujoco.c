// MuJoCo as a peer of the benchmark. It is a program of its own, since it brings its own copies of
// libraries that we link too.
//
// `mujoco MODEL.xml` takes one step for each byte that it reads, and writes a PeerStep for each.
#include "bench/peer.h"

#include <stdio.h>

#if __has_include(<mujoco/mujoco.h>)
#include <mujoco/mujoco.h>
#include <time.h>
#include <unistd.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

// Each body's two user numbers are a force ahead and a moment about its upright.
static void push(const mjModel *model, mjData *data) {
    for (long body = 1; body < model->nbody; body++) {
        const mjtNum *wanted = model->body_user + 2 * body;
        mjtNum *force = data->qfrc_applied + model->body_dofadr[body];
        mju_rotVecQuat(force, (mjtNum[]){wanted[0], 0, 0}, data->qpos + 7 * (body - 1) + 3);
        force[5] = wanted[1];
    }
}

static PeerStep step(const mjModel *model, mjData *data) {
    push(model, data);
    double began = now();
    mj_step(model, data);
    PeerStep done = {now() - began, mju_norm3(data->qvel), mj_version(), .contacts = data->ncon};
    for (int i = 0; i < model->nsensordata; i++)
        done.hits += data->sensordata[i] >= 0;
    for (int i = 0; i < mjNWARNING; i++)
        done.warnings += data->warning[i].number;
    return done;
}

int main(int count, char **words) {
    char error[512] = "usage: mujoco MODEL.xml";
    mjModel *model = count == 2 ? mj_loadXML(words[1], NULL, error, sizeof error) : NULL;
    if (!model) {
        fprintf(stderr, "%s\n", error);
        return 2;
    }
    mjData *data = mj_makeData(model);
    for (char byte = 0; read(STDIN_FILENO, &byte, 1) == 1;) {
        PeerStep done = step(model, data);
        if (write(STDOUT_FILENO, &done, sizeof done) != sizeof done)
            break;
    }
    return 0;
}
#else
int main(void) {
    fputs("MuJoCo's headers were not found; set MUJOCO to the folder that holds include/\n",
          stderr);
    return 2;
}
#endif
