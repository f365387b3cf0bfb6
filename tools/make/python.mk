# `make python` writes the Python client's protobuf modules beside its sources.

PYTHON_PACKAGE := tools/python/ghostpool
PYTHON_MESSAGES := $(PYTHON_PACKAGE)/ghostpool_pb2.py

.PHONY: python
python: $(PYTHON_MESSAGES)
system-test-parts lint-python: python

# Python's protobuf has one list of file names for the whole process, where another package's
# "node.proto" would clash with ours. So they are compiled as ghostpool/NAME.proto.
$(PYTHON_MESSAGES): $(wildcard proto/*.proto) tools/make/python.mk
	@rm -rf $(BUILD)/python && mkdir -p $(BUILD)/python/ghostpool
	@cp $(filter %.proto,$^) $(BUILD)/python/ghostpool
	@sed -i 's|^import "|&ghostpool/|' $(BUILD)/python/ghostpool/*.proto
	@protoc --proto_path=$(BUILD)/python --python_out=$(@D)/.. --pyi_out=$(@D)/.. \
	    $(BUILD)/python/ghostpool/*.proto
	@sed -i '1i # mypy: ignore-errors' $(@D)/*_pb2.pyi
