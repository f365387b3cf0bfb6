# `make simulate` runs the fault simulation for SEEDS seeds from FIRST_SEED. TRACE=1 prints each
# event. The plain Check run does a few hundred seeds.

# The linker sends the product's calls to each function that has a STAND_IN there.
STAND_IN_NAME := s/^STAND_IN([^,]*, \([a-z0-9_]*\),.*/\1/p
STAND_INS = $(shell sed -n '$(STAND_IN_NAME)' tests/simulation/*.c)
$(BUILD)/tests/simulation: private LIBS += $(foreach name,$(STAND_INS),-Wl,--wrap=$(name))

.PHONY: simulate
simulate: $(BUILD)/tests/simulation
	@SEEDS=$(or $(SEEDS),10000) FIRST_SEED=$(FIRST_SEED) TRACE=$(TRACE) \
	    CK_RUN_CASE=test_simulation CK_TIMEOUT_MULTIPLIER=0 $<
