# A user's program that tries every call of include/ghostpool/sea.h.
system-test-parts: $(BUILD)/examples/sea_user
