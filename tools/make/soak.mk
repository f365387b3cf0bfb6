# `make soak` runs a server, a node and bridges at a hundred times the usual rate, and fails if one
# of them grows, dies or loses a reading.

SOAK_MINUTES ?= 30

.PHONY: soak
soak: all python
	GHOSTPOOL_BUILD="$(abspath $(BUILD))" PYTHONPATH=tools/python $(PYTHON) -B tests/system/soak.py $(SOAK_MINUTES)
