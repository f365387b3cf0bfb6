# `make bench` runs every case; `make bench CASES=round-trip` runs some.

$(BUILD)/obj/tools/%.o: INCLUDES += -Itools

$(BUILD)/bench: $(call objects,$(wildcard tools/bench/*.c)) $(CORE)
	$(LINK) -o $@ $^ $(LIBS)

.PHONY: bench
bench: all $(BUILD)/bench
	$(BUILD)/bench $(abspath $(BUILD)/ghostpool) $(CASES)
