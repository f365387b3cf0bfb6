# `make` builds build/ghostpool and installs nothing; tools/bootstrap installs what it needs.
#
#   make install  to PREFIX, under DESTDIR; `make deb` makes a package (docs/install.md)
#   make test     the tests (CONTRIBUTING.md lists the other kinds)
#   make lint     formatters and linters (`make format` rewrites)
#   make bench    speed, as ratios to baselines in the same run
#
# Settings: BUILD=DIR, VIEWER=no, VIDEO=no, EMBREE=3|4, WERROR=1, SANITIZE=address,undefined, and the
# usual CC, CPPFLAGS, CFLAGS, LDFLAGS and PKG_CONFIG. RUN=EMULATOR runs what a cross build makes.

BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
PYTHON ?= /usr/bin/python3
MAKEFLAGS += --no-builtin-rules --no-print-directory
# In parallel, but not for `make clean all`, where it would clean and build at once.
ifeq ($(MAKELEVEL)$(filter clean uninstall,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(shell nproc)
endif
.DELETE_ON_ERROR:
.SECONDARY:

VERSION := $(shell sed -n 's/^.define GPOOL_VERSION "\(.*\)"$$/\1/p' include/ghostpool.h)
PACKAGES := libzmq libprotobuf-c libserialport libfyaml assimp jansson libsodium sqlite3 libpng \
            libturbojpeg libzstd libmicrohttpd ccd
# Embree ships no pkg-config file. Code compiled for one version links with the other and casts wrong
# rays, so a build folder keeps to its version, or is all compiled again.
EMBREE_MARK := $(BUILD)/embree-version
ifndef EMBREE
EMBREE := $(shell cat $(EMBREE_MARK) 2>/dev/null && exit; \
                  $(CC) $(CPPFLAGS) -E -include embree4/rtcore.h -xc /dev/null >/dev/null 2>&1 \
                  && echo 4 || echo 3)
endif

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
# Warnings in other people's headers are not ours to mend.
includes_of = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags-only-I $(1) 2>/dev/null))
libraries_of = $(shell $(PKG_CONFIG) --libs $(1))
missing_of = $(strip $(foreach package,$(1),$(shell $(PKG_CONFIG) --exists $(package) || echo $(package))))

# The same warnings from both compilers: clang's -Wextra objects to zeroed fields that are left out.
IS_CLANG := $(findstring clang,$(shell $(CC) --version))
COMPILER_WARNINGS := $(if $(IS_CLANG),-Wno-missing-field-initializers,-Wno-format-truncation)
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes \
            -Wmissing-prototypes -Wvla $(COMPILER_WARNINGS) $(if $(WERROR),-Werror)
SANITIZER := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -DSANITIZED)
INCLUDES := -D_GNU_SOURCE -DEMBREE_MAJOR=$(EMBREE) -Isrc -Iinclude -Ifirmware-bridge/src \
            -isystem $(BUILD)/generated $(call includes_of,$(PACKAGES))
# Contraction is off so that results do not depend on the processor's fused multiply-add.
COMPILE = $(CC) -std=c11 -pthread -fPIC -fno-semantic-interposition -ffp-contract=off $(INCLUDES) \
          $(CPPFLAGS) $(WARNINGS) $(SANITIZER) $(CFLAGS)
LINK = $(CC) -pthread $(SANITIZER) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed
LIBS = $(call libraries_of,$(PACKAGES)) -lembree$(EMBREE) -lm

CLI_SOURCES := $(wildcard src/cli/*.c)
# These folders are programs of their own, so that a server needs none of their libraries.
APART := src/viewer/% src/video/%
CORE_SOURCES := $(filter-out $(CLI_SOURCES) $(APART),$(wildcard src/*/*.c src/*/*/*.c)) \
                $(wildcard firmware-bridge/src/*.c)
PROTO_SOURCES := $(patsubst proto/%.proto,$(BUILD)/generated/%.pb-c.c,$(wildcard proto/*.proto))
CORE := $(BUILD)/libcore.a

.PHONY: all clean have-packages other-embree
all: $(BUILD)/ghostpool

$(BUILD)/ghostpool: $(call objects,$(CLI_SOURCES)) $(CORE)
	@echo "link $@"
	@$(LINK) -o $@ $^ $(LIBS)

$(CORE): $(call objects,$(CORE_SOURCES)) $(PROTO_SOURCES:.c=.o)
$(BUILD)/%.a:
	@rm -f $@
	@$(AR) rcs $@ $^

$(EMBREE_MARK): $(if $(filter $(EMBREE),$(file <$(EMBREE_MARK))),,other-embree)
	@mkdir -p $(@D) && echo $(EMBREE) >$@

$(BUILD)/obj/%.o: %.c Makefile $(EMBREE_MARK) | $(PROTO_SOURCES)
	@mkdir -p $(@D)
	@echo "cc $<"
	@$(COMPILE) -MD -MP -c -o $@ $<

# Without errno, square roots are single instructions, and loops of them are vectorized.
$(call objects,src/geometry/raycaster.c $(wildcard src/managers/vision/*.c)): override CFLAGS += -fno-math-errno

# One line at the start, in place of a missing header some minutes in.
$(call objects,$(CLI_SOURCES)): | have-packages
have-packages:
	@missing='$(call missing_of,$(PACKAGES))'; [ -z "$$missing" ] || \
	    { echo "pkg-config finds no $$missing; \`tools/bootstrap build\` installs them" >&2; exit 2; }

clean:
	rm -rf $(BUILD)

include $(wildcard tools/make/*.mk)
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
