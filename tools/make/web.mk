PACKAGES += libmicrohttpd

# With the folders, so that removing a file counts as a change.
PAGE_FILES := $(sort $(shell find src/web/page -type f))
$(BUILD)/generated/page_files.c: $(PAGE_FILES) $(sort $(dir $(PAGE_FILES))) tools/embed
	@mkdir -p $(@D)
	@tools/embed --under src/web/page web/page_files.h PAGE_FILES $(PAGE_FILES) >$@

$(CORE): $(BUILD)/generated/page_files.o
