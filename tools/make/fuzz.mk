# Each tests/fuzz/NAME.c is a libFuzzer program, with first inputs in tests/fuzz/seeds/NAME.
#
#   make fuzz          every target, for FUZZ_SECONDS each; `make fuzz-NAME` for one
#   make test-fuzz     the seeds, then a short run from a fixed seed
#
# What a long run learns, and any input that fails, stay in build/sanitized/fuzz.

FUZZ_TARGETS := $(patsubst tests/fuzz/%.c,%,$(wildcard tests/fuzz/*.c))
FUZZ_SECONDS ?= 600
FUZZ_RUNS ?= 2000
# Each of their runs builds a world or a server.
short-fuzz-world short-fuzz-universe: FUZZ_RUNS = 400

.PHONY: fuzz test-fuzz
fuzz:
	@$(MAKE) $(SANITIZED) $(FUZZ_TARGETS:%=long-fuzz-%)
fuzz-%:
	@$(MAKE) $(SANITIZED) long-fuzz-$*
test-fuzz:
	@$(MAKE) $(SANITIZED) $(FUZZ_TARGETS:%=short-fuzz-%)
fuzzer-%:
	@$(MAKE) $(SANITIZED) $(BUILD)/sanitized/fuzz/$*

$(FUZZ_TARGETS:%=$(BUILD)/fuzz/%): $(BUILD)/fuzz/%: $(BUILD)/obj/tests/fuzz/%.o \
                                   $(call objects,$(wildcard tests/fuzz/support/*.c)) $(CORE)
	@mkdir -p $(@D)
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBS)

FUZZ = $< -timeout=20 -rss_limit_mb=2048 -artifact_prefix=$<- -print_final_stats=1 \
       $(addprefix -dict=,$(wildcard tests/fuzz/$*.dict))
FUZZ_REPORT = >$<.log 2>&1 && sed -n 's/^Done/fuzz $*:/p' $<.log || { tail -n 60 $<.log; exit 1; }

long-fuzz-%: $(BUILD)/fuzz/%
	@mkdir -p $<.corpus
	@$(FUZZ) -max_total_time=$(FUZZ_SECONDS) $<.corpus tests/fuzz/seeds/$* $(FUZZ_REPORT)

short-fuzz-%: $(BUILD)/fuzz/%
	@rm -rf $<.short && mkdir $<.short
	@$(FUZZ) -seed=1 -runs=$(FUZZ_RUNS) $<.short tests/fuzz/seeds/$* $(FUZZ_REPORT)
