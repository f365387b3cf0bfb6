# libghostpool. Linking it with nothing but these proves that it needs no more.

LIBRARY_LIBS = $(shell pkg-config --libs libzmq libprotobuf-c) -lm
LIBRARY_OBJECTS := $(call objects,$(wildcard src/client/library*.c))

all: $(BUILD)/libghostpool.so

$(BUILD)/libghostpool.so.0: $(LIBRARY_OBJECTS) $(CORE) tools/make/library.map
	@$(LINK) -shared -Wl,-soname,$(@F) -Wl,--version-script,$(filter %.map,$^) \
	    $(if $(SANITIZE),,-Xlinker --no-undefined) -o $@ $(LIBRARY_OBJECTS) $(CORE) $(LIBRARY_LIBS)

$(BUILD)/libghostpool.so: $(BUILD)/libghostpool.so.0
	@ln -sf $(<F) $@

# Programs that see only the public header and the shared library, as a user's would.
LINK_AS_A_USER = mkdir -p $(@D) && $(LINK) -std=c11 $(WARNINGS) -Iinclude -o $@ $< -L$(BUILD) \
                 -lghostpool -lm -Wl,-rpath,$(abspath $(BUILD))
system-test-parts: $(BUILD)/examples/swim $(BUILD)/examples/library_user

$(BUILD)/examples/%: tools/examples/%.c include/ghostpool.h $(BUILD)/libghostpool.so
	@$(LINK_AS_A_USER)

$(BUILD)/examples/%: tests/system/%.c include/ghostpool.h $(BUILD)/libghostpool.so
	@$(LINK_AS_A_USER)
