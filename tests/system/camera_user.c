// Fuses frames through libghostpool, as a user's program would: IDENTITY WORLD MODE. It reads
// real.bgr and real.depth (float metres), and writes fused.bgr, fused.depth and fused.ids.
// recalled.bgr is the next frame, which has no depth, and unplaced.bgr a stale one with no camera.
// With `auv` for MODE, it prints the depth that this vehicle sees ahead.
#include <ghostpool.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void move_bytes(const char *path, const char *mode, void *bytes, size_t size) {
    FILE *file = fopen(path, mode);
    if (!file || (mode[0] == 'r' ? fread(bytes, size, 1, file) : fwrite(bytes, size, 1, file)) != 1)
        abort();
    fclose(file);
}

static void tell(const char *what, gpool_client *client, const gpool_frame_result *result) {
    if (result)
        printf("%s %s %zu\n", what, result->stale ? result->stale : "fused",
               result->virtual_pixels);
    else
        printf("%s %s\n", what, gpool_error(client));
}

static void fuse_frames(gpool_client *client, gpool_camera *camera) {
    const gpool_camera_info *info = gpool_camera_describe(camera);
    size_t count = info->width * info->height;
    gpool_frame frame = GPOOL_FRAME_DEFAULTS;
    frame.width = info->width;
    frame.height = info->height;
    frame.format = GPOOL_PIXEL_BGR;
    frame.pixels = calloc(count, 3);
    frame.depth_metres = calloc(count, sizeof(float));
    frame.ids = calloc(count, sizeof(uint32_t));
    frame.has_real_depth = true;
    move_bytes("real.bgr", "rb", frame.pixels, 3 * count);
    move_bytes("real.depth", "rb", frame.depth_metres, count * sizeof(float));
    tell("unplaced", client, gpool_camera_fuse(camera, &frame));

    gpool_fuse(client, 0, &(gpool_pose){.z = 1}, NULL, 0);
    frame.height--;
    tell("short", client, gpool_camera_fuse(camera, &frame));
    frame.height++;
    frame.stride = 5;
    tell("narrow", client, gpool_camera_fuse(camera, &frame));
    frame.stride = 0;

    gpool_camera_submit(camera, &frame);
    printf("twice %d\n", gpool_camera_submit(camera, &frame));
    const gpool_frame_result *result = NULL;
    for (double wait = gpool_process(client); !(result = gpool_camera_next_result(camera));
         wait = gpool_process(client))
        poll(&(struct pollfd){gpool_descriptor(client), POLLIN, 0}, 1, (int)(wait * 1000));
    tell("polled", client, result);
    const gpool_seen_thing *thing = NULL;
    for (size_t i = 0; (thing = gpool_camera_thing(camera, i)); i++)
        printf("thing %s %zu %zu %zu %zu %zu\n", thing->name, thing->pixels, thing->left,
               thing->top, thing->width, thing->height);
    move_bytes("fused.bgr", "wb", frame.pixels, 3 * count);
    move_bytes("fused.depth", "wb", frame.depth_metres, count * sizeof(float));
    move_bytes("fused.ids", "wb", frame.ids, count * sizeof(uint32_t));

    move_bytes("real.bgr", "rb", frame.pixels, 3 * count);
    frame.has_real_depth = false;
    gpool_camera_fuse(camera, &frame);
    move_bytes("recalled.bgr", "wb", frame.pixels, 3 * count);
    frame.no_real_camera = true;
    frame.time = 1000; // long after the last pose
    gpool_camera_fuse(camera, &frame);
    move_bytes("unplaced.bgr", "wb", frame.pixels, 3 * count);
    free(frame.pixels);
    free(frame.depth_metres);
    free(frame.ids);
}

static int film(gpool_client *client, const char *vehicle) {
    gpool_camera *camera = NULL;
    uint8_t grey[48][64] = {0};
    float depth[48][64] = {0};
    gpool_frame frame = GPOOL_FRAME_DEFAULTS;
    frame.width = 64;
    frame.height = 48;
    frame.format = GPOOL_PIXEL_GREY;
    frame.pixels = grey[0];
    frame.depth_metres = depth[0];
    frame.rescale = true;
    if (gpool_camera_open_vehicle(client, vehicle, NULL, 20, 20, &camera) == GPOOL_OK)
        gpool_camera_fuse(camera, &frame);
    printf("%.3f\n", depth[24][32]);
    gpool_close(client);
    return grey[24][32] == 0;
}

int main(int count, char **words) {
    if (count != 4)
        return 2;
    gpool_client *client = NULL;
    gpool_camera *camera = NULL;
    gpool_join_options options = GPOOL_JOIN_DEFAULTS;
    options.fusion = strcmp(words[3], "open") == 0 ? GPOOL_FUSION_OPEN : GPOOL_FUSION_MIN;
    options.deadline = options.pose_timeout = 20;
    bool opened = gpool_open(&client, words[1], NULL, words[2]) == GPOOL_OK;
    if (opened && strcmp(words[3], "auv") == 0)
        return film(client, words[3]);
    opened = opened && gpool_join(client, &options, 20) == GPOOL_OK &&
             gpool_camera_open(client, "nope", 20, 20, &camera) == GPOOL_BAD_INPUT &&
             gpool_camera_open(client, NULL, 20, 20, &camera) == GPOOL_OK;
    if (opened)
        fuse_frames(client, camera);
    else
        fprintf(stderr, "%s\n", gpool_error(client));
    gpool_close(client);
    return !opened;
}
