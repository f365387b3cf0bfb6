// Preloaded into the viewer, it plugs in SDL's virtual game controller while there is a file "pad",
// which says how the controller is held: its A button, and its left y, right x and right y axes.

#include <SDL2/SDL.h>
#include <dlfcn.h>
#include <stdio.h>

static void hold(SDL_Joystick *pad, FILE *file) {
    static const int axes[] = {SDL_CONTROLLER_AXIS_LEFTY, SDL_CONTROLLER_AXIS_RIGHTX,
                               SDL_CONTROLLER_AXIS_RIGHTY};
    char line[64], *rest = line;
    if (!fgets(line, sizeof line, file))
        return;
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_A, (Uint8)strtol(rest, &rest, 10));
    for (size_t i = 0; i < 3; i++)
        SDL_JoystickSetVirtualAxis(pad, axes[i], (Sint16)(32767 * strtod(rest, &rest)));
}

int SDL_PollEvent(SDL_Event *event) {
    static SDL_Joystick *pad;
    static int index;
    FILE *file = fopen("pad", "re");
    if (file && !pad) {
        index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                          SDL_CONTROLLER_BUTTON_MAX, 0);
        pad = SDL_JoystickOpen(index);
    }
    if (file) {
        hold(pad, file);
        fclose(file);
    } else if (pad) {
        SDL_JoystickDetachVirtual(index);
        pad = NULL;
    }
    int (*poll)(SDL_Event *) = NULL;
    *(void **)&poll = dlsym(RTLD_NEXT, "SDL_PollEvent");
    return poll(event);
}
