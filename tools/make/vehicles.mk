# The files of vehicles/ go inside the program.

$(BUILD)/generated/vehicles.c: $(wildcard vehicles/*.yaml) tools/embed
	@mkdir -p $(@D)
	@tools/embed scene/vehicle_file.h BUILT_IN_VEHICLES $(filter %.yaml,$^) >$@

$(CORE): $(BUILD)/generated/vehicles.o

# The example controller needs nothing but firmware-bridge/.
system-test-parts: $(BUILD)/examples/course
$(BUILD)/examples/course: $(wildcard firmware-bridge/examples/course/* firmware-bridge/src/*)
	@mkdir -p $(@D)
	@$(LINK) -std=c99 -D_DEFAULT_SOURCE $(WARNINGS) -Ifirmware-bridge/src -o $@ $(filter %.c,$^)
system-test-parts: $(BUILD)/examples/navigation_user
