// Writes points to a binary PLY file or an XYZ text file, in constant memory. The file takes its
// name only once it is whole. Failures are ERROR_INPUT.
#ifndef GHOSTPOOL_REPORT_POINT_CLOUD_H
#define GHOSTPOOL_REPORT_POINT_CLOUD_H

#include "base/error.h"
#include "base/frame.h"

#include <stdint.h>
#include <stdio.h>

typedef struct {
    const char *path; // borrowed
    char *draft_path;
    FILE *file;
    bool is_ply;
    Frame frame; // that the file is in
    uint64_t count;
} PointCloud;

bool point_cloud_open(PointCloud *cloud, const char *path, bool is_ply, Frame frame, Error *error);

// `point` is NED.
void point_cloud_add(PointCloud *cloud, Vec3 point, uint8_t intensity, bool is_virtual);

// Accepts a zeroed one. Unless `keep`, it leaves no file and is false.
bool point_cloud_close(PointCloud *cloud, bool keep, Error *error);

#endif
