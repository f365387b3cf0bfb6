// The window, or a picture in memory where there is to be none, and its OpenGL context.
#ifndef GHOSTPOOL_VIEWER_WINDOW_H
#define GHOSTPOOL_VIEWER_WINDOW_H

#include "base/error.h"
#include "base/picture.h"
#include "viewer/draw/gl.h"

#include <SDL.h>

typedef struct {
    int width, height;
    bool hidden; // it needs no display
    bool smooth; // edges are smoothed even where that is slow
} WindowSetup;

typedef struct {
    SDL_Window *handle;
    SDL_GLContext context;
    bool hidden, software;
    // Private.
    int samples, width, height;
    GLuint frames[2], stores[3];
} Window;

// Fails with ERROR_INPUT and one line that says what is missing. Call window_close whatever
// happens.
bool window_open(Window *window, WindowSetup setup, Error *error);
void window_close(Window *window);

Screen window_screen(const Window *window);
// From where SDL says that the pointer is.
Point window_point(const Window *window, int x, int y);

// Starts a frame with the background.
void window_begin(Window *window);
// The frame so far, in RGB. The caller frees its pixels.
Picture window_read(Window *window);
void window_show(Window *window);

#endif
