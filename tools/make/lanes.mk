# On x86-64 each src/*/*_lanes.c is compiled twice more, for wider vectors. See src/base/width.h.

ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine)),)
define wider_objects
$(CORE): $(patsubst %.c,$(BUILD)/obj/%_$(1).o,$(wildcard src/*/*_lanes.c))
$(BUILD)/obj/%_lanes_$(1).o: %_lanes.c Makefile tools/make/lanes.mk $(EMBREE_MARK) | $(PROTO_SOURCES)
	@mkdir -p $$(@D)
	@echo "cc $$< for $(1) lanes"
	@$$(COMPILE) -DLANES=$(1) $(2) -MD -MP -c -o $$@ $$<
endef
$(eval $(call wider_objects,4,-mavx2))
$(eval $(call wider_objects,8,-mavx512f -mavx512dq -mavx512vl))
endif
