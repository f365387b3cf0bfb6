# The files of vehicles/ go inside the program.

$(BUILD)/generated/vehicles.c: $(wildcard vehicles/*.yaml) tools/embed
	@mkdir -p $(@D)
	@tools/embed scene/vehicle_file.h BUILT_IN_VEHICLES $(filter %.yaml,$^) >$@

$(CORE): $(BUILD)/generated/vehicles.o
