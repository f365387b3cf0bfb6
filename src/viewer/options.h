// What `ghostpool view` was asked for. Text is borrowed from the arguments, and is NULL if absent.
#ifndef GHOSTPOOL_VIEWER_OPTIONS_H
#define GHOSTPOOL_VIEWER_OPTIONS_H

#include "base/error.h"
#include "viewer/camera.h"

typedef struct {
    const char *file, *attach, *farewell;
    const char *world, *identity, *server;
    const char *robot, *save_as, *screenshot;
    ViewMode mode;
    double at;      // NaN if it is not given
    double measure; // seconds; 0 for none
    int width, height;
    bool wireframe, panels;
} Options;

// `words` are pairs of a name and a value, and end with NULL. Fails with ERROR_INPUT.
bool options_read(Options *options, char **words, Error *error);

#endif
