// Embree 3 or 4, behind one spelling.
#ifndef GHOSTPOOL_GEOMETRY_EMBREE_H
#define GHOSTPOOL_GEOMETRY_EMBREE_H

#if EMBREE_MAJOR == 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

// The process's one device, made on first use. Embree's errors are fatal: they mean no memory.
RTCDevice embree_device(void);

// Debian's Embree aborts on a ray that is not finite or is huge, so the caller must not pass one.
void embree_intersect(RTCScene scene, struct RTCRayHit *ray);

// Sixteen neighbouring rays. `valid` is -1 for each to cast, else 0, and is aligned as the packet.
void embree_intersect_packet(RTCScene scene, const int *valid, struct RTCRayHit16 *packet);

#endif
