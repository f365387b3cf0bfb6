# libghostpool. `make library` builds it alone, from these folders and with these packages, which
# proves that a robot's computer needs no more.

LIBRARY_FOLDERS := client net synth base
LIBRARY_PACKAGES := libzmq libprotobuf-c
# It changes only if a released program would break, which we promise that none will.
SONAME := libghostpool.so.0
LIBRARY := libghostpool.so.$(VERSION)

.PHONY: library
all: library
library: $(BUILD)/libghostpool.so

$(BUILD)/libclient.a: $(call objects,$(wildcard $(LIBRARY_FOLDERS:%=src/%/*.c))) $(PROTO_SOURCES:.c=.o)

$(BUILD)/$(LIBRARY): $(call objects,$(wildcard src/client/library*.c)) $(BUILD)/libclient.a \
                     tools/make/library.map
	@echo "link $@"
	@$(LINK) -shared -Wl,-soname,$(SONAME) -Wl,--version-script,$(filter %.map,$^) \
	    $(if $(SANITIZE),,-Xlinker --no-undefined) -o $@ $(filter-out %.map,$^) \
	    $(call libraries_of,$(LIBRARY_PACKAGES)) -lm

$(BUILD)/libghostpool.so: $(BUILD)/$(LIBRARY)
	@ln -sf $(LIBRARY) $(BUILD)/$(SONAME)
	@ln -sf $(SONAME) $@

# Programs that see only the public headers and the shared library, as a user's would.
PUBLIC_HEADERS := $(wildcard include/*.h include/*/*.h)
LINK_AS_A_USER = mkdir -p $(@D) && $(LINK) -std=c11 $(WARNINGS) -Iinclude -o $@ $< -L$(BUILD) \
                 -lghostpool -lm -Wl,-rpath,'$$ORIGIN/..'
system-test-parts: $(addprefix $(BUILD)/examples/,$(basename $(notdir \
                       $(wildcard tools/examples/*.c tests/system/*_user.c))))

$(BUILD)/examples/%: tools/examples/%.c $(PUBLIC_HEADERS) $(BUILD)/libghostpool.so
	@$(LINK_AS_A_USER)

$(BUILD)/examples/%: tests/system/%.c $(PUBLIC_HEADERS) $(BUILD)/libghostpool.so
	@$(LINK_AS_A_USER)
