system-test-parts: $(BUILD)/examples/sonar_user
