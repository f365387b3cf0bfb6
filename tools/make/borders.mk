system-test-parts: $(BUILD)/examples/border_user
