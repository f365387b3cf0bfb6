/* Memory and devices of Arm's MPS2 board with the AN385 image. */
MEMORY {
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 64K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 8K
}

cycle_timer = 0x40000000;
link_uart = 0x40004000;
console_uart = 0x40005000;
systick = 0xE000E010;
interrupt_enable = 0xE000E100;
reset_control = 0xE000ED0C;

SECTIONS {
    .text : {
        LONG(ORIGIN(RAM) + LENGTH(RAM))
        KEEP(*(.vectors))
        *(.text* .rodata*)
        . = ALIGN(4);
    } > FLASH
    .data : {
        data_start = .;
        *(.data*)
        . = ALIGN(4);
        data_end = .;
    } > RAM AT > FLASH
    data_image = LOADADDR(.data);
    .bss : {
        bss_start = .;
        *(.bss* COMMON)
        . = ALIGN(4);
        bss_end = .;
    } > RAM
}
