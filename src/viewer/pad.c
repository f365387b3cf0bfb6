#include "viewer/pad.h"

// A worn stick rests this far from its middle.
static const double DEAD_ZONE = 0.15;

void pad_start(void) {
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
}

void pad_close(Pad *pad) {
    if (pad->controller)
        SDL_GameControllerClose(pad->controller);
    pad->controller = NULL;
}

void pad_look_again(Pad *pad, const Notifier *notifier) {
    if (pad->controller && !SDL_GameControllerGetAttached(pad->controller)) {
        pad_close(pad);
        notify(notifier, "the game controller is unplugged");
    }
    for (int i = 0; !pad->controller && i < SDL_NumJoysticks(); i++)
        if (SDL_IsGameController(i) && (pad->controller = SDL_GameControllerOpen(i)))
            notify(notifier, "found a game controller; its A button flies the chosen vehicle");
}

static double axis(const Pad *pad, SDL_GameControllerAxis which) {
    double share =
        pad->controller ? SDL_GameControllerGetAxis(pad->controller, which) / 32767.0 : 0;
    return copysign(clamp((fabs(share) - DEAD_ZONE) / (1 - DEAD_ZONE), 0, 1), share);
}

// The left stick is ahead, and the right one turns and dives.
Vec3 pad_sticks(const Pad *pad) {
    double boost = 1 + axis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT);
    return (Vec3){-axis(pad, SDL_CONTROLLER_AXIS_LEFTY) * boost,
                  axis(pad, SDL_CONTROLLER_AXIS_RIGHTX), axis(pad, SDL_CONTROLLER_AXIS_RIGHTY)};
}
