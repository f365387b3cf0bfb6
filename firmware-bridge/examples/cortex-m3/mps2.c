// Arm's MPS2 board with the AN385 image, as QEMU has it. UART0 is the link, UART1 the console.
#include "board.h"

#define CLOCK_HZ UINT32_C(25000000)
#define CYCLES_A_MS (CLOCK_HZ / 1000)

enum { LINK_BAUD = 9600, CONSOLE_BAUD = 115200, QUEUE_BYTES = 256 };
enum { STATE_TX_FULL = 1, STATE_RX_FULL = 2 };
enum { UART_TX = 1, UART_RX = 2, UART_TX_INTERRUPT = 4, UART_RX_INTERRUPT = 8 };
enum { PENDING_TX = 1, PENDING_RX = 2 };
enum { IRQ_LINK_RX = 0, IRQ_LINK_TX = 1 };
enum { TIMER_ENABLE = 1, SYSTICK_INTERRUPT = 2, SYSTICK_CORE_CLOCK = 4 };
enum { REQUEST_RESET = 0x05FA0004 };

typedef struct {
    uint32_t data, state, control, pending, baud_divider;
} Uart;

typedef struct {
    uint32_t control, value, reload;
} Timer;

typedef struct {
    uint32_t control, reload, value;
} SysTick;

// One writer and one reader. The indices wrap by themselves.
typedef struct {
    uint8_t bytes[QUEUE_BYTES];
    uint8_t head, tail;
} Queue;

// Placed by mps2.ld.
extern volatile Uart link_uart, console_uart;
extern volatile Timer cycle_timer;
extern volatile SysTick systick;
extern volatile uint32_t interrupt_enable, reset_control;
extern uint32_t data_image[], data_start[], data_end[], bss_start[], bss_end[];

static volatile Queue received, to_send;

static size_t room_in(const volatile Queue *queue) {
    return (uint8_t)(queue->tail - queue->head - 1);
}

static void push(volatile Queue *queue, uint8_t byte) {
    queue->bytes[queue->head] = byte;
    queue->head++;
}

static bool pop(volatile Queue *queue, uint8_t *byte) {
    if (queue->tail == queue->head)
        return false;
    *byte = queue->bytes[queue->tail];
    queue->tail++;
    return true;
}

// Reads a free-running timer, since an emulator on a busy host loses SysTick interrupts.
uint32_t board_now_ms(void) {
    static uint32_t now_ms, counted_to = UINT32_MAX;
    uint32_t elapsed_ms = (counted_to - cycle_timer.value) / CYCLES_A_MS;
    counted_to -= elapsed_ms * CYCLES_A_MS;
    now_ms += elapsed_ms;
    return now_ms;
}

static void pump_link(void) {
    uint8_t byte;
    while (!(link_uart.state & STATE_TX_FULL) && pop(&to_send, &byte))
        link_uart.data = byte;
}

void board_idle(void) {
    pump_link();
    __asm__ volatile("wfi");
}

void board_link_send(const uint8_t *bytes, size_t size) {
    if (size > room_in(&to_send))
        return;
    for (size_t i = 0; i < size; i++)
        push(&to_send, bytes[i]);
    pump_link();
}

bool board_link_receive(uint8_t *byte) {
    return pop(&received, byte);
}

void board_print(const char *text) {
    for (; *text; text++) {
        console_uart.data = (uint8_t)*text;
        while (console_uart.state & STATE_TX_FULL) {
        }
    }
}

static void on_link_interrupt(void) {
    link_uart.pending = PENDING_TX | PENDING_RX;
    if (link_uart.state & STATE_RX_FULL) {
        uint8_t byte = (uint8_t)link_uart.data;
        if (room_in(&received) > 0)
            push(&received, byte);
    }
}

// Only ends board_idle.
static void on_systick(void) {
}

static void on_fault(void) {
    board_print("fault\n");
    reset_control = REQUEST_RESET;
    for (;;) {
    }
}

static void prepare_memory(void) {
    size_t data_words = ((uintptr_t)data_end - (uintptr_t)data_start) / sizeof(uint32_t);
    size_t bss_words = ((uintptr_t)bss_end - (uintptr_t)bss_start) / sizeof(uint32_t);
    for (size_t i = 0; i < data_words; i++)
        data_start[i] = data_image[i];
    for (size_t i = 0; i < bss_words; i++)
        bss_start[i] = 0;
}

static void prepare_devices(void) {
    console_uart.baud_divider = CLOCK_HZ / CONSOLE_BAUD;
    console_uart.control = UART_TX;
    link_uart.baud_divider = CLOCK_HZ / LINK_BAUD;
    link_uart.control = UART_TX | UART_RX | UART_TX_INTERRUPT | UART_RX_INTERRUPT;
    (void)link_uart.data; // QEMU delivers nothing until the first read
    interrupt_enable = 1U << IRQ_LINK_RX | 1U << IRQ_LINK_TX;
    cycle_timer.reload = UINT32_MAX;
    cycle_timer.value = UINT32_MAX;
    cycle_timer.control = TIMER_ENABLE;
    systick.reload = CYCLES_A_MS - 1;
    systick.control = TIMER_ENABLE | SYSTICK_INTERRUPT | SYSTICK_CORE_CLOCK;
}

static void on_reset(void) {
    prepare_memory();
    prepare_devices();
    main();
    reset_control = REQUEST_RESET;
    for (;;) {
    }
}

// Indexed by exception number less one: mps2.ld puts the stack's top before it.
__attribute__((section(".vectors"), used)) static void (*const VECTORS[])(void) = {
    [0] = on_reset,
    [1] = on_fault,
    [2] = on_fault,
    [14] = on_systick,
    [15 + IRQ_LINK_RX] = on_link_interrupt,
    [15 + IRQ_LINK_TX] = on_link_interrupt,
};
