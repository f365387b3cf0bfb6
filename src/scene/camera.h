// A camera among a robot's sensors. docs/cameras.md has the keys.
#ifndef GHOSTPOOL_SCENE_CAMERA_H
#define GHOSTPOOL_SCENE_CAMERA_H

#include "geometry/lens.h"
#include "scene/scene.h"

enum { MOST_LAMPS = 8 };

typedef struct {
    Pose mount;  // on the body; it shines along its +x
    double beam; // the full angle, in radians
    double lumens;
    uint8_t colour[3];
} Lamp;

typedef struct {
    Lens lens;         // from a calibration file only once the device is loaded
    bool sized;        // the scene or its calibration says how large the pictures are
    bool calibrated;   // so the lens is known for only one shape of picture
    char *calibration; // a name in the scene's manifest, or NULL
    double pan, tilt;  // radians to the right and up
    double min, max;   // a depth is at least `min`, and nothing shows beyond a range of `max`
    size_t lamp_count;
    Lamp lamps[MOST_LAMPS];
} Camera;

extern const DeviceKind CAMERA_KIND; // its settings are a Camera

bool scene_has_camera(const Scene *scene);

// The robot's camera with this name or, for NULL or "", its first. Fails with ERROR_INPUT.
const Device *camera_pick(const Devices *devices, const char *robot, const char *name,
                          Error *error);

// The lens for pictures of this size; see Shot for `rescale`. Fails with ERROR_INPUT, naming both
// sizes.
bool camera_lens_for(const Device *camera, size_t width, size_t height, bool rescale, Lens *lens,
                     Error *error);

#endif
