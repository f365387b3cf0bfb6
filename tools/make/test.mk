# Each folder of tests/ that holds test_*.c becomes one Check program; tests/system is pytest.

UNIT_SOURCES := $(wildcard tests/*/test_*.c)
UNIT_FOLDERS := $(sort $(patsubst tests/%/,%,$(dir $(UNIT_SOURCES))))
UNIT_PROGRAMS := $(UNIT_FOLDERS:%=$(BUILD)/tests/%)
SUPPORT_OBJECTS := $(call objects,$(wildcard tests/support/*.c))

$(BUILD)/obj/tests/%.o: INCLUDES += -Itests

define unit_program
$(BUILD)/tests/$(1): $(call objects,$(wildcard tests/$(1)/*.c)) $(SUPPORT_OBJECTS) $(CORE)
	@mkdir -p $$(@D)
	@$$(LINK) -o $$@ $$^ $$(LIBS) $$(call libraries_of,check)
endef
$(foreach folder,$(UNIT_FOLDERS),$(eval $(call unit_program,$(folder))))

.PHONY: test test-unit test-sanitized test-system test-system-sanitized test-root system-test-parts
test:
	@$(MAKE) test-unit system-test-parts
	@$(MAKE) test-sanitized
	@$(MAKE) test-fuzz
	@$(MAKE) test-threads
	@$(MAKE) test-system

test-unit: $(UNIT_FOLDERS:%=unit-%)

# `make unit-geometry` runs one folder.
unit-%: $(BUILD)/tests/%
	@$<

# By clang, with coverage, so that the fuzzers share these objects.
SANITIZED := BUILD=$(BUILD)/sanitized CC=clang SANITIZE=address,undefined,fuzzer-no-link \
             CFLAGS='-O1 -g1'
test-sanitized:
	@$(MAKE) $(SANITIZED) test-unit

# With HASTY=1, sanitized builds optimize only the folders where the tests spend their time. The
# rest then compiles twice as fast.
BUSY_FOLDERS := base geometry localize ocean record simulation vehicle
IDLE_SOURCES := $(filter-out $(foreach folder,$(BUSY_FOLDERS),src/$(folder)/% tests/$(folder)/%), \
                             $(wildcard src/*/*.c src/*/*/*.c tests/*/*.c))
ifneq ($(and $(HASTY),$(SANITIZE)),)
$(call objects,$(IDLE_SOURCES)): override CFLAGS += -O0
endif

test-system-sanitized:
	@$(MAKE) $(SANITIZED) test-system

# Other makefiles add what the system tests run besides the program.
system-test-parts: all

# `make test-system PYTEST_FLAGS='-k fuse'` runs some. They mostly wait, so several run at once.
TEST_JOBS ?= 3
PYTEST = GHOSTPOOL_BUILD="$(abspath $(BUILD))" $(PYTHON) -B -m pytest -n $(TEST_JOBS) $(PYTEST_FLAGS)
test-system: system-test-parts
	@$(PYTEST)

# Those marked `root`, which pytest otherwise leaves out. Only they run under sudo, not the build.
AS_ROOT = $(if $(filter 0,$(shell id -u)),,sudo)
test-root: system-test-parts
	@$(AS_ROOT) env $(PYTEST) -m root

# Other people's readers of the formats that we write.
NODE_MODULES := tests/readers/node_modules/.package-lock.json
system-test-parts: $(NODE_MODULES)
$(NODE_MODULES): tests/readers/package-lock.json
	cd tests/readers && npm ci --ignore-scripts --no-audit --no-fund
