# Sources that the build writes. Scenes, vehicles and the page go inside the program, so that it
# finds them wherever it is put.

GENERATED := $(BUILD)/generated
$(CORE): $(patsubst %,$(GENERATED)/%.o,scenes vehicles page_files record_schemas record_build)

$(GENERATED)/%.o: $(GENERATED)/%.c Makefile | $(PROTO_SOURCES)
	@$(COMPILE) -w -c -o $@ $<

$(GENERATED)/%.pb-c.c: proto/%.proto $(wildcard proto/*.proto)
	@mkdir -p $(@D)
	@protoc-c --proto_path=proto --c_out=$(@D) $<

$(GENERATED)/scenes.c: $(wildcard scenes/*.yaml) tools/embed
	@mkdir -p $(@D)
	@tools/embed scene/built_in.h BUILT_IN_SCENES $(filter %.yaml,$^) >$@

$(GENERATED)/vehicles.c: $(wildcard vehicles/*.yaml) tools/embed
	@mkdir -p $(@D)
	@tools/embed scene/vehicle_file.h BUILT_IN_VEHICLES $(filter %.yaml,$^) >$@

# With the folders, so that removing a file counts as a change.
PAGE_FILES := $(sort $(shell find src/web/page -type f))
$(GENERATED)/page_files.c: $(PAGE_FILES) $(sort $(dir $(PAGE_FILES))) tools/embed
	@mkdir -p $(@D)
	@tools/embed --under src/web/page web/page_files.h PAGE_FILES $(PAGE_FILES) >$@

# Recordings carry their own schemas, so the program holds the descriptors of what it records.
$(GENERATED)/record_schemas.c: $(wildcard proto/*.proto)
	@mkdir -p $(@D)
	@protoc-c --proto_path=proto --include_imports -o$@.bin proto/record.proto proto/world.proto \
	    proto/sonar.proto
	@{ echo '#include "record/format.h"'; echo 'const unsigned char RECORD_SCHEMAS[] = {'; \
	   od -An -v -tu1 $@.bin | sed 's/[0-9][0-9]*/&,/g'; \
	   echo '}; const size_t RECORD_SCHEMAS_SIZE = sizeof RECORD_SCHEMAS;'; } >$@

# Made again with any of the code, so that a recording names the commit that wrote it.
$(GENERATED)/record_build.c: $(CORE_SOURCES) $(CLI_SOURCES)
	@mkdir -p $(@D)
	@printf 'const char RECORD_BUILD[] = "$(VERSION)%s";\n' \
	    "$$(git describe --always --dirty --exclude '*' 2>/dev/null | sed 's/^/+/')" >$@
