#include "viewer/window.h"

#include "base/memory.h"

#include <string.h>

enum { DRAWN, RESOLVED };

static bool start_video(bool hidden, Error *error) {
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    // Left to itself, SDL falls back on drawing where nobody can see.
    SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, hidden ? "offscreen" : "x11,wayland",
                            hidden ? SDL_HINT_OVERRIDE : SDL_HINT_DEFAULT);
    const char *x11 = getenv("DISPLAY"), *wayland = getenv("WAYLAND_DISPLAY");
    if (!hidden && !(wayland && wayland[0]))
        SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "x11", SDL_HINT_DEFAULT);
    if (SDL_Init(SDL_INIT_VIDEO) == 0)
        return true;
    if (hidden)
        return FAIL(error, ERROR_INPUT, "cannot draw without a display (%s); install libegl1",
                    SDL_GetError());
    return FAIL(error, ERROR_INPUT,
                "there is no display%s%s; use --screenshot FILE.png, or the page of --http",
                x11 && x11[0] ? " at " : "", x11 ? x11 : "");
}

static bool start_opengl(Window *window, WindowSetup setup, Error *error) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_Rect room;
    if (!setup.hidden && SDL_GetDisplayUsableBounds(0, &room) == 0) {
        setup.width = SDL_min(setup.width, room.w);
        setup.height = SDL_min(setup.height, room.h);
    }
    window->handle = SDL_CreateWindow(
        "Ghostpool", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, setup.width, setup.height,
        SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI | SDL_WINDOW_HIDDEN);
    window->context = window->handle ? SDL_GL_CreateContext(window->handle) : NULL;
    glewExperimental = GL_TRUE;
    // Without X it complains, although OpenGL works.
    GLenum loaded = window->context ? glewInit() : GLEW_ERROR_NO_GL_VERSION;
    if ((loaded == GLEW_OK || loaded == GLEW_ERROR_NO_GLX_DISPLAY) && GLEW_VERSION_3_3)
        return true;
    return FAIL(error, ERROR_INPUT,
                "the viewer needs OpenGL 3.3, which this machine's driver lacks; install "
                "libgl1-mesa-dri and set LIBGL_ALWAYS_SOFTWARE=1");
}

bool window_open(Window *window, WindowSetup setup, Error *error) {
    *window = (Window){.hidden = setup.hidden};
    if (!start_video(setup.hidden, error) || !start_opengl(window, setup, error))
        return false;
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    window->software = renderer && (strstr(renderer, "llvmpipe") || strstr(renderer, "softpipe"));
    if (setup.smooth || !window->software)
        glGetIntegerv(GL_MAX_SAMPLES, &window->samples);
    window->samples = window->samples >= 4 ? 4 : 0;
    glGenFramebuffers(2, window->frames);
    glGenRenderbuffers(3, window->stores);
    SDL_GL_SetSwapInterval(0); // the loop keeps its own time, and must not stall while hidden
    if (!setup.hidden)
        SDL_ShowWindow(window->handle);
    return true;
}

void window_close(Window *window) {
    if (window->context)
        SDL_GL_DeleteContext(window->context);
    if (window->handle)
        SDL_DestroyWindow(window->handle);
    SDL_Quit();
}

Screen window_screen(const Window *window) {
    int width = 1, height = 1;
    SDL_GL_GetDrawableSize(window->handle, &width, &height);
    double scale = greater(1, floor(4 * lesser(width / 1400.0, height / 800.0)) / 4);
    return (Screen){greater(width, 1) / scale, greater(height, 1) / scale, scale};
}

Point window_point(const Window *window, int x, int y) {
    int width = 1, height = 1;
    SDL_GetWindowSize(window->handle, &width, &height);
    Screen screen = window_screen(window);
    return (Point){x * screen.width / greater(width, 1), y * screen.height / greater(height, 1)};
}

static void attach_store(const Window *window, size_t store, int samples, GLenum format,
                         GLenum role) {
    glBindRenderbuffer(GL_RENDERBUFFER, window->stores[store]);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, window->width,
                                     window->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, role, GL_RENDERBUFFER, window->stores[store]);
}

static bool draws_apart(const Window *window) {
    return window->hidden || window->samples > 0;
}

void window_begin(Window *window) {
    int width = 1, height = 1;
    SDL_GL_GetDrawableSize(window->handle, &width, &height);
    bool resized = width != window->width || height != window->height;
    window->width = width;
    window->height = height;
    if (resized && draws_apart(window)) {
        glBindFramebuffer(GL_FRAMEBUFFER, window->frames[RESOLVED]);
        attach_store(window, 0, 0, GL_RGBA8, GL_COLOR_ATTACHMENT0);
        glBindFramebuffer(GL_FRAMEBUFFER, window->frames[DRAWN]);
        attach_store(window, 1, window->samples, GL_RGBA8, GL_COLOR_ATTACHMENT0);
        attach_store(window, 2, window->samples, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, draws_apart(window) ? window->frames[DRAWN] : 0);
    glViewport(0, 0, width, height);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glClearColor((float)(COLOUR_DEEP >> 24) / 255, (float)(COLOUR_DEEP >> 16 & 0xff) / 255,
                 (float)(COLOUR_DEEP >> 8 & 0xff) / 255, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

static void copy_frame(const Window *window, GLuint from, GLuint to) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, window->width, window->height, 0, 0, window->width, window->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, to);
}

Picture window_read(Window *window) {
    size_t width = (size_t)window->width, height = (size_t)window->height;
    Picture picture = {width, height, PIXEL_RGB, memory_new(height, 3 * width)};
    uint8_t *upside_down = memory_new(height, 3 * width);
    if (draws_apart(window))
        copy_frame(window, window->frames[DRAWN], window->frames[RESOLVED]);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, window->width, window->height, GL_RGB, GL_UNSIGNED_BYTE, upside_down);
    for (size_t row = 0; row < height; row++)
        memcpy(picture.pixels + row * 3 * width, upside_down + (height - 1 - row) * 3 * width,
               3 * width);
    free(upside_down);
    return picture;
}

void window_show(Window *window) {
    if (draws_apart(window))
        copy_frame(window, window->frames[DRAWN], window->frames[RESOLVED]);
    if (window->hidden) {
        glFinish();
        return;
    }
    if (draws_apart(window))
        copy_frame(window, window->frames[RESOLVED], 0);
    SDL_GL_SwapWindow(window->handle);
}
