# `make bench` runs every case; `make bench CASES=round-trip` runs some.
# MUJOCO=DIR, which holds MuJoCo 3's include/ and lib/, adds it as a peer.

$(BUILD)/obj/tools/%.o: INCLUDES += -Itools

$(BUILD)/bench: $(call objects,$(wildcard tools/bench/*.c)) $(CORE)
	$(LINK) -o $@ $^ $(LIBS)

MUJOCO ?= $(patsubst %/include/mujoco,%,$(firstword $(wildcard $(CONDA_PREFIX)/include/mujoco)))
MUJOCO_PEER := $(if $(MUJOCO),$(abspath $(BUILD)/mujoco-peer))

# Always built again, since MUJOCO may have changed.
.PHONY: $(MUJOCO_PEER)
$(MUJOCO_PEER): tools/bench/peers/mujoco.c
	@mkdir -p $(@D)
	@$(CC) -std=c11 -D_GNU_SOURCE -Itools -isystem $(MUJOCO)/include $(WARNINGS) $(CFLAGS) -o $@ $< \
	    -L$(MUJOCO)/lib -Wl,-rpath,$(abspath $(MUJOCO))/lib -lmujoco

.PHONY: bench
bench: all $(BUILD)/bench $(MUJOCO_PEER)
	$(if $(MUJOCO),GHOSTPOOL_MUJOCO_PEER=$(MUJOCO_PEER)) $(BUILD)/bench "$(abspath $(BUILD)/ghostpool)" $(CASES)
