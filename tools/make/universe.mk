# The stage's stand-ins must come before the library that has the real parts.
STAGE := $(call objects,tests/universe/stage.c)
UNIVERSE_FUZZ_PARTS := $(STAGE) $(call objects,$(wildcard tests/fuzz/universe/*.c))
$(BUILD)/obj/tests/fuzz/universe.o: $(UNIVERSE_FUZZ_PARTS)
$(BUILD)/fuzz/universe: private LINK += $(UNIVERSE_FUZZ_PARTS)
