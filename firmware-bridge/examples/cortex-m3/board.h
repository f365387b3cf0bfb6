// What the example needs from a board. To move it to another, rewrite mps2.c and mps2.ld.
#ifndef GPFW_EXAMPLE_BOARD_H
#define GPFW_EXAMPLE_BOARD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The program. The board is ready when it starts, and resets when it returns.
int main(void);

uint32_t board_now_ms(void);
// Sleeps until a byte moves on the link, or for a millisecond at most.
void board_idle(void);

// The link to the bridge; neither call waits. Bytes that do not all fit the queue are dropped.
void board_link_send(const uint8_t *bytes, size_t size);
bool board_link_receive(uint8_t *byte);

// Writes to the console, and waits for it.
void board_print(const char *text);

#endif
