# `make` builds build/ghostpool and installs nothing; tools/bootstrap installs what it needs.
#
#   make test     every test, the C ones also under ASan and UBSan
#   make lint     formatters and linters (`make format` rewrites)
#   make bench    speed, as ratios to baselines in the same run
#
# Settings: BUILD=DIR, WERROR=1, SANITIZE=address,undefined, and the usual CC, CFLAGS, LDFLAGS.

BUILD ?= build
CFLAGS ?= -O2 -g
PYTHON ?= /usr/bin/python3
MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc)
endif
.DELETE_ON_ERROR:
.SECONDARY:

PACKAGES := libzmq libprotobuf-c libserialport libfyaml assimp jansson libsodium sqlite3 libpng
# Embree ships no pkg-config file.
EMBREE ?= $(shell $(CC) $(CPPFLAGS) -E -include embree4/rtcore.h -xc /dev/null >/dev/null 2>&1 \
                  && echo 4 || echo 3)

# The same warnings from both compilers: clang's -Wextra objects to zeroed fields that are left out.
IS_CLANG := $(findstring clang,$(shell $(CC) --version))
COMPILER_WARNINGS := $(if $(IS_CLANG),-Wno-missing-field-initializers,-Wno-format-truncation)
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes \
            -Wmissing-prototypes -Wvla $(COMPILER_WARNINGS) $(if $(WERROR),-Werror)
SANITIZER := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -DSANITIZED)
INCLUDES := -D_GNU_SOURCE -DEMBREE_MAJOR=$(EMBREE) -Isrc -Iinclude -Ifirmware-bridge/src \
            -isystem $(BUILD)/generated \
            $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I $(PACKAGES) 2>/dev/null))
# Contraction is off so that results do not depend on the processor's fused multiply-add.
COMPILE = $(CC) -std=c11 -pthread -fPIC -fno-semantic-interposition -ffp-contract=off $(INCLUDES) $(CPPFLAGS) $(WARNINGS) \
          $(SANITIZER) $(CFLAGS)
LINK = $(CC) -pthread $(SANITIZER) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed
LIBS = $(shell pkg-config --libs $(PACKAGES)) -lembree$(EMBREE) -lm

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
CLI_SOURCES := $(wildcard src/cli/*.c)
# These folders are programs of their own, so that a server needs none of their libraries.
APART := src/viewer/% src/video/%
CORE_SOURCES := $(filter-out $(CLI_SOURCES) $(APART),$(wildcard src/*/*.c src/*/*/*.c)) \
                $(wildcard firmware-bridge/src/*.c)
PROTO_SOURCES := $(patsubst proto/%.proto,$(BUILD)/generated/%.pb-c.c,$(wildcard proto/*.proto))
CORE := $(BUILD)/libcore.a

.PHONY: all clean
all: $(BUILD)/ghostpool

$(BUILD)/ghostpool: $(call objects,$(CLI_SOURCES)) $(CORE)
	$(LINK) -o $@ $^ $(LIBS)

$(CORE): $(call objects,$(CORE_SOURCES)) $(PROTO_SOURCES:.c=.o) $(BUILD)/generated/scenes.o
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/obj/%.o: %.c Makefile | $(PROTO_SOURCES)
	@mkdir -p $(@D)
	@echo "cc $<"
	@$(COMPILE) -MD -MP -c -o $@ $<

$(BUILD)/generated/%.pb-c.c: proto/%.proto $(wildcard proto/*.proto)
	@mkdir -p $(@D)
	protoc-c --proto_path=proto --c_out=$(@D) $<

$(BUILD)/generated/scenes.c: $(wildcard scenes/*.yaml) tools/embed
	@mkdir -p $(@D)
	@tools/embed scene/built_in.h BUILT_IN_SCENES $(filter %.yaml,$^) >$@

$(BUILD)/generated/%.o: $(BUILD)/generated/%.c Makefile | $(PROTO_SOURCES)
	@$(COMPILE) -w -c -o $@ $<

clean:
	rm -rf $(BUILD)

include $(wildcard tools/make/*.mk)
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
