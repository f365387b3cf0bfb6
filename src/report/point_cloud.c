#include "report/point_cloud.h"

#include "base/memory.h"

#include <endian.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

// A comment pads it, so that it is as long whatever the count.
static void write_header(const PointCloud *cloud) {
    char count[24];
    int digits = snprintf(count, sizeof count, "%" PRIu64, cloud->count);
    fprintf(
        cloud->file,
        "ply\nformat binary_little_endian 1.0\ncomment ghostpool sonar, format 1, metres, %-*s\n"
        "element vertex %s\nproperty double x\nproperty double y\nproperty double z\n"
        "property uchar intensity\nproperty uchar virtual\nend_header\n",
        (int)sizeof count - digits, FRAME_NAMES[cloud->frame], count);
}

bool point_cloud_open(PointCloud *cloud, const char *path, bool is_ply, Frame frame, Error *error) {
    *cloud =
        (PointCloud){path, string_format("%s.%d.part", path, getpid()), NULL, is_ply, frame, 0};
    if (!(cloud->file = fopen(cloud->draft_path, "wxe")))
        return FAIL(error, ERROR_INPUT, "cannot write %s: %s", path, strerror(errno));
    if (is_ply)
        write_header(cloud);
    return true;
}

void point_cloud_add(PointCloud *cloud, Vec3 point, uint8_t intensity, bool is_virtual) {
    point = frame_convert(cloud->frame, point);
    cloud->count++;
    if (!cloud->is_ply) {
        fprintf(cloud->file, "%.4f %.4f %.4f %d\n", point.x, point.y, point.z, intensity);
        return;
    }
    uint64_t words[3];
    memcpy(words, (double[]){point.x, point.y, point.z}, sizeof words);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = htole64(words[i]);
    fwrite(words, sizeof words, 1, cloud->file);
    fwrite((uint8_t[]){intensity, is_virtual}, 2, 1, cloud->file);
}

bool point_cloud_close(PointCloud *cloud, bool keep, Error *error) {
    if (cloud->file) {
        bool whole = !cloud->is_ply || fseek(cloud->file, 0, SEEK_SET) == 0;
        if (cloud->is_ply)
            write_header(cloud);
        whole &= !ferror(cloud->file);
        whole &= fclose(cloud->file) == 0;
        if (keep && (!whole || rename(cloud->draft_path, cloud->path) != 0))
            keep = FAIL(error, ERROR_INPUT, "cannot write %s: %s", cloud->path, strerror(errno));
        if (!keep)
            unlink(cloud->draft_path);
    }
    free(cloud->draft_path);
    return keep;
}
