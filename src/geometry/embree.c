#include "geometry/embree.h"

#include "base/error.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static RTCDevice device;

static void give_up(void *context, enum RTCError code, const char *message) {
    (void)context;
    fprintf(stderr, "ghostpool: Embree failed: %s (code %d)\n", message ? message : "", (int)code);
    _Exit(ERROR_INPUT);
}

static void make_device(void) {
    device = rtcNewDevice("hugepages=0"); // they would make a small world take tens of megabytes
    if (!device)
        give_up(NULL, rtcGetDeviceError(NULL), "it could not start on this processor");
    rtcSetDeviceErrorFunction(device, give_up, NULL);
}

RTCDevice embree_device(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_device);
    return device;
}

void embree_intersect(RTCScene scene, struct RTCRayHit *ray) {
#if EMBREE_MAJOR == 4
    rtcIntersect1(scene, ray, NULL);
#else
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene, &context, ray);
#endif
}

void embree_intersect_packet(RTCScene scene, const int *valid, struct RTCRayHit16 *packet) {
#if EMBREE_MAJOR == 4
    struct RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
    rtcIntersect16(valid, scene, packet, &arguments);
#else
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    rtcIntersect16(valid, scene, &context, packet);
#endif
}
