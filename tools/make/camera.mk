PACKAGES += libturbojpeg

# Without errno, square roots are single instructions, and loops of them are vectorized.
$(call objects,src/geometry/raycaster.c $(wildcard src/managers/vision/*.c)): override CFLAGS += -fno-math-errno

# The video tap is built only where GStreamer is, and nothing else links that.
GSTREAMER := gstreamer-app-1.0 gstreamer-video-1.0
ifeq ($(shell pkg-config --atleast-version=1.20 $(GSTREAMER) 2>/dev/null && echo found),found)
GSTREAMER_INCLUDES := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I $(GSTREAMER)))
$(BUILD)/obj/src/video/%.o: INCLUDES += $(GSTREAMER_INCLUDES)
tidy/src/video/%: INCLUDES += $(GSTREAMER_INCLUDES)
all: $(BUILD)/ghostpool-video

$(BUILD)/ghostpool-video: $(call objects,$(wildcard src/video/*.c)) $(CORE)
	$(LINK) -o $@ $^ $(LIBS) $(shell pkg-config --libs $(GSTREAMER))
endif

system-test-parts: $(BUILD)/examples/camera_user
