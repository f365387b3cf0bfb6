// What a client keeps about the vehicles that it drives, for library_orders.c and library_fleet.c.
#ifndef GHOSTPOOL_CLIENT_CONTROLS_H
#define GHOSTPOOL_CLIENT_CONTROLS_H

#include "client/library.h"

enum { MOST_GATHERED_INPUTS = 16, INPUT_NAME_SIZE = 40 };

typedef struct {
    char asked[NAME_SIZE], name[NAME_SIZE], contact[NAME_SIZE];
    bool has_order, known;
    gpool_vehicle state;
} Followed;

// One order. The message's pointers are set only when it is sent, as these move.
typedef struct {
    Gpool__VehicleOrder message;
    Followed *vehicle;
    char inputs[MOST_GATHERED_INPUTS][INPUT_NAME_SIZE], *input_list[MOST_GATHERED_INPUTS];
    double values[MOST_GATHERED_INPUTS];
    double *numbers;       // its points or its shares
    char other[NAME_SIZE]; // its leader or its faulty part
    bool has_pose;
    Gpool__Pose pose;
} Gathered;

typedef struct {
    LibraryPart part;
    double patience;
    size_t order_count, order_capacity;
    Gathered *orders;
    size_t count, capacity, hint;
    Followed *
        *vehicles; // each on its own, since the caller may hold its state while more are added
    char shown_name[NAME_SIZE];
} Controls;

// NULL, with the client's error set, if memory has run out.
Controls *controls_of(gpool_client *client);
void controls_forget_orders(Controls *controls);

// NULL if it is not followed.
Followed *controls_find(Controls *controls, const char *vehicle);

#endif
