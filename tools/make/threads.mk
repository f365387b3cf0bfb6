# `make test-threads` runs the tests of code that has threads under ThreadSanitizer.

THREADED_FOLDERS := base fleet host managers record
THREADED_TESTS := $(addprefix tests/system/,$(shell sed '/^\#/d' tests/system/threaded.txt))
RACES = $(BUILD)/races

.PHONY: test-threads threaded-tests
test-threads:
	@$(MAKE) BUILD=$(BUILD)/threads SANITIZE=thread CFLAGS='-O1 -g1' threaded-tests

# Reports go to files, since nobody reads some children's standard error. Locks inside ZeroMQ and
# Embree cannot be seen, so what those libraries do is not judged.
threaded-tests: export TSAN_OPTIONS = log_path="$(abspath $(RACES))/race" report_thread_leaks=0 \
    atexit_sleep_ms=0 ignore_noninstrumented_modules=1 suppressions="$(abspath tests/support/not_races.txt)"
threaded-tests: $(BUILD)/ghostpool $(BUILD)/examples/sonar_user $(THREADED_FOLDERS:%=$(BUILD)/tests/%) \
                python $(NODE_MODULES)
	@rm -rf $(RACES) && mkdir $(RACES)
	@$(MAKE) $(THREADED_FOLDERS:%=unit-%) && $(PYTEST) $(THREADED_TESTS); status=$$?; \
	    if cat $(RACES)/* 2>/dev/null; then exit 1; fi; exit $$status
