# `make python` writes the Python client's protobuf modules beside its sources.

PYTHON_PACKAGE := tools/python/ghostpool
PYTHON_MESSAGES := $(PYTHON_PACKAGE)/ghostpool_pb2.py

.PHONY: python
python: $(PYTHON_MESSAGES)
system-test-parts lint-python: python

# protoc writes imports as if the modules were not in a package.
$(PYTHON_MESSAGES): $(wildcard proto/*.proto)
	@mkdir -p $(@D)
	@protoc --proto_path=proto --python_out=$(@D) --pyi_out=$(@D) $^
	@sed -i -E 's/^import ([a-z]+_pb2)/from . import \1/' $(@D)/*_pb2.py $(@D)/*_pb2.pyi
	@sed -i '1i # mypy: ignore-errors' $(@D)/*_pb2.pyi
