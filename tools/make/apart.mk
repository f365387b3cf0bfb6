# The viewer and the video tap are programs of their own. Each is built where its libraries are,
# unless VIEWER=no or VIDEO=no; with `yes`, a missing library is an error.

VIEWER_PACKAGES := sdl2 glew freetype2 fontconfig
VIDEO_PACKAGES := gstreamer-app-1.0 gstreamer-video-1.0
ifndef VIEWER
VIEWER := $(if $(call missing_of,$(VIEWER_PACKAGES)),missing,yes)
endif
ifndef VIDEO
VIDEO := $(shell $(PKG_CONFIG) --atleast-version=1.20 $(VIDEO_PACKAGES) && echo yes || echo missing)
endif
PROGRAMS_APART := $(if $(filter yes,$(VIEWER)),$(BUILD)/ghostpool-view) \
                  $(if $(filter yes,$(VIDEO)),$(BUILD)/ghostpool-video)

.PHONY: note-missing
all: $(PROGRAMS_APART) note-missing
note-missing:
	@[ $(VIEWER) != missing ] || echo "note: the viewer is not built; it needs $(VIEWER_PACKAGES)" >&2
	@[ $(VIDEO) != missing ] || echo "note: the video tap is not built; it needs GStreamer 1.20" >&2

VIEWER_INCLUDES := $(call includes_of,$(VIEWER_PACKAGES))
$(BUILD)/obj/src/viewer/%.o tidy/src/viewer/%: INCLUDES += $(VIEWER_INCLUDES)
$(BUILD)/ghostpool-view: $(call objects,$(wildcard src/viewer/*.c src/viewer/*/*.c)) $(CORE)
	@echo "link $@"
	@$(LINK) -o $@ $^ $(LIBS) $(call libraries_of,$(VIEWER_PACKAGES))

VIDEO_INCLUDES := $(call includes_of,$(VIDEO_PACKAGES))
$(BUILD)/obj/src/video/%.o tidy/src/video/%: INCLUDES += $(VIDEO_INCLUDES)
$(BUILD)/ghostpool-video: $(call objects,$(wildcard src/video/*.c)) $(CORE)
	@echo "link $@"
	@$(LINK) -o $@ $^ $(LIBS) $(call libraries_of,$(VIDEO_PACKAGES))

# The viewer's parts that need no OpenGL have Check tests.
$(BUILD)/tests/viewer: $(call objects,$(addprefix src/viewer/,camera.c draw/models.c draw/patches.c))
$(BUILD)/tests/viewer: private LIBS += $(CORE) -lm
