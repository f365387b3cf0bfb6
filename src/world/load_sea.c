#include "world/load_sea.h"

Sea *load_sea(const Scene *scene, const Notifier *progress, Error *error) {
    (void)progress, (void)error;
    return sea_new(&scene->sea, scene->seed);
}
