# `make firmware` builds the Cortex-M3 example. The host builds firmware-bridge/src like its own.

ARM_CC ?= arm-none-eabi-gcc
ARM_FLAGS := -std=c99 -mcpu=cortex-m3 -mthumb -ffreestanding -Ifirmware-bridge/src
CORTEX_EXAMPLE := firmware-bridge/examples/cortex-m3

.PHONY: firmware
firmware: $(BUILD)/firmware/cortex-m3.elf
system-test-parts: firmware

$(BUILD)/firmware/cortex-m3.elf: $(wildcard firmware-bridge/src/* $(CORTEX_EXAMPLE)/*)
	@mkdir -p $(@D)
	@echo "cc $(CORTEX_EXAMPLE)"
	@$(ARM_CC) $(ARM_FLAGS) $(WARNINGS) -Os -g -ffunction-sections -nostdlib -Wl,--gc-sections \
	    -T $(filter %.ld,$^) -o $@ $(filter %.c,$^)

tidy/$(CORTEX_EXAMPLE)/%: TIDY_FLAGS = --target=arm-none-eabi $(ARM_FLAGS)

# The example controller needs nothing but firmware-bridge/.
system-test-parts: $(BUILD)/examples/course
$(BUILD)/examples/course: $(wildcard firmware-bridge/examples/course/* firmware-bridge/src/*)
	@mkdir -p $(@D)
	@$(LINK) -std=c99 -D_DEFAULT_SOURCE $(WARNINGS) -Ifirmware-bridge/src -o $@ $(filter %.c,$^)
