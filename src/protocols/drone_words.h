// What drones are told over the command link, and what they answer: as a line of text, or packed in
// eight bytes for the smallest modems. Places are in the scene's frame. docs/command-link.md has
// both.
#ifndef GHOSTPOOL_PROTOCOLS_DRONE_WORDS_H
#define GHOSTPOOL_PROTOCOLS_DRONE_WORDS_H

#include "base/robot_spec.h"

#include <stdint.h>

enum { DRONE_LINE_SIZE = 256, DRONE_PACKED_SIZE = 8 };

// A packed order has the same numbers.
typedef enum {
    VERB_GOTO,
    VERB_THEN,
    VERB_FOLLOW,
    VERB_HOLD,
    VERB_STOP,
    VERB_REPORT,
    VERB_SURVEY,
    VERB_TELL
} Verb;
extern const char *const VERB_NAMES[];

typedef struct {
    Verb verb;
    bool packed;
    Vec3 place;
    double amount;        // a speed, a distance or a width; 0 if it is left out
    char name[NAME_SIZE]; // a leader, or "" for the sender; or who is to be told
    const char *rest;     // what to tell, within the line
} DroneOrder;

typedef enum { ORDER_NONE, ORDER_BAD, ORDER_GOOD } OrderReading; // ORDER_BAD sets the verb

bool drone_order_is_packed(const uint8_t *bytes, size_t size);
OrderReading drone_order_unpack(const uint8_t bytes[DRONE_PACKED_SIZE], DroneOrder *order);
OrderReading drone_order_parse(const char *line, DroneOrder *order);

// Each answers in the order's own form, and returns the size. `energy` is a share, from 0 to 1.
size_t drone_write_verdict(const DroneOrder *order, bool obeyed, uint8_t answer[DRONE_LINE_SIZE]);
size_t drone_write_report(const DroneOrder *order, Vec3 place, double energy,
                          uint8_t answer[DRONE_LINE_SIZE]);

// "X Y Z", to a decimetre or better.
enum { DRONE_PLACE_SIZE = 100 };
size_t drone_write_place(Vec3 place, char text[DRONE_PLACE_SIZE]);

#endif
