// The search behind beam.h for beams that have a width. An Echo with ID_NOTHING found nothing.
#ifndef GHOSTPOOL_GEOMETRY_CONE_SEARCH_H
#define GHOSTPOOL_GEOMETRY_CONE_SEARCH_H

#include "geometry/beam.h"

// `sight` is NULL if the pool hides nothing.
Echo cone_search(const Beam *beam, const Surroundings *surroundings, const PoolSight *sight);
Echo cone_search_pool(const Beam *beam, const PoolSight *sight);

#endif
