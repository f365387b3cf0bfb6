system-test-parts: $(BUILD)/examples/modem_user
