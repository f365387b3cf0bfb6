PACKAGES += libzstd

# Recordings carry their own schemas, so the program holds the descriptors of what it records.
$(BUILD)/generated/record_schemas.c: $(wildcard proto/*.proto)
	@mkdir -p $(@D)
	@protoc-c --proto_path=proto --include_imports -o$@.bin proto/record.proto proto/world.proto \
	    proto/sonar.proto
	@{ echo '#include "record/format.h"'; echo 'const unsigned char RECORD_SCHEMAS[] = {'; \
	   od -An -v -tu1 $@.bin | sed 's/[0-9][0-9]*/&,/g'; \
	   echo '}; const size_t RECORD_SCHEMAS_SIZE = sizeof RECORD_SCHEMAS;'; } >$@

# Made again with any of the code, so that a recording names the commit that wrote it.
$(BUILD)/generated/record_build.c: $(CORE_SOURCES) $(CLI_SOURCES)
	@mkdir -p $(@D)
	@printf '#include "base/version.h"\nconst char RECORD_BUILD[] = GHOSTPOOL_VERSION "%s";\n' \
	    "$$(git describe --always --dirty --exclude '*' 2>/dev/null | sed 's/^/+/')" >$@

$(CORE): $(BUILD)/generated/record_schemas.o $(BUILD)/generated/record_build.o
