# Contacts between convex hulls.
PACKAGES += ccd

system-test-parts: $(BUILD)/examples/approach $(BUILD)/examples/fleet_user
