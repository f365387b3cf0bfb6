// A training set: pictures, with a mask and boxes for the virtual things in each. docs/cameras.md
// has the format. It waits for the disk.
#ifndef GHOSTPOOL_RECORD_LABELS_H
#define GHOSTPOOL_RECORD_LABELS_H

#include "synth/frame_fusion.h"

typedef struct {
    Picture picture;     // fused
    const uint32_t *ids; // for each pixel
    size_t thing_count;
    const SeenThing *things;
    const Box *boxes; // one for each thing
    const char *camera;
    Pose pose; // the body's
} Labelled;

// Makes the folder, and finds the number that follows those in it. Fails with ERROR_INPUT.
bool labels_open(const char *folder, unsigned long *next, Error *error);

// Writes NUMBER.`ending`, NUMBER.mask.png and last NUMBER.json. Fails with ERROR_INPUT.
bool labels_write(const char *folder, unsigned long number, const char *ending,
                  const Labelled *labelled, Error *error);

#endif
