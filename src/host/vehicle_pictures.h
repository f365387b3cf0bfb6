// Small pictures from a virtual vehicle's camera or imaging sonar, made as errands.
#ifndef GHOSTPOOL_HOST_VEHICLE_PICTURES_H
#define GHOSTPOOL_HOST_VEHICLE_PICTURES_H

#include "base/picture.h"
#include "host/host_state.h"
#include "world/robots.h"

typedef struct {
    char robot[NAME_SIZE];
    const Device *device;
    double time; // the world's
    Picture picture;
    bool is_row; // of a side-scan's waterfall
} VehiclePicture;

// On the loop. It takes over the pixels, and answers the call.
typedef void PictureShower(const Call *call, const VehiclePicture *made);

// As errand_begin: `show` is not called if the call is refused, or its agent goes.
void vehicle_picture_begin(const Call *call, const WorldRobot *vehicle, const Device *device,
                           PictureShower *show);

#endif
