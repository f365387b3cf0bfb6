// MuJoCo as a peer of the benchmark. It is a program of its own, since it brings its own copies of
// libraries that we link too.
//
// `mujoco MODEL.xml` reads a PeerBody for each body. It then takes one step for each byte that it
// reads, and writes a PeerStep for each.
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

static void push(const mjModel *model, mjData *data, const PeerBody *bodies) {
    for (long i = 0; i < model->njnt; i++) {
        mjtNum *force = data->qfrc_applied + 6 * i;
        mju_rotVecQuat(force, (mjtNum[]){bodies[i].force, 0, 0}, data->qpos + 7 * i + 3);
        force[5] = bodies[i].moment;
    }
}

static PeerStep step(const mjModel *model, mjData *data, const PeerBody *bodies) {
    push(model, data, bodies);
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
    PeerBody *bodies = mju_malloc((size_t)model->njnt * sizeof *bodies);
    for (long i = 0; i < model->njnt && fread(&bodies[i], sizeof *bodies, 1, stdin) == 1; i++)
        mju_copy3(data->qpos + 7 * i, bodies[i].position);
    while (getchar() != EOF) {
        PeerStep done = step(model, data, bodies);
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
