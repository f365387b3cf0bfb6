# Each release's client program includes that release's headers, and links today's library.

RELEASES := $(notdir $(wildcard tests/compatibility/api-*))
system-test-parts: $(RELEASES:%=$(BUILD)/compatibility/%)

$(BUILD)/compatibility/%: tests/compatibility/%/client.c $(BUILD)/libghostpool.so
	@$(LINK_AS_A_USER)
