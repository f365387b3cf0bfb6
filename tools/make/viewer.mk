# The viewer is a program of its own, and is left out where its libraries are missing.

VIEWER_PACKAGES := sdl2 glew freetype2 fontconfig
VIEWER_SOURCES := $(wildcard src/viewer/*.c src/viewer/*/*.c)
VIEWER_INCLUDES := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I $(VIEWER_PACKAGES) 2>/dev/null))

$(BUILD)/obj/src/viewer/%.o tidy/src/viewer/%: INCLUDES += $(VIEWER_INCLUDES)

$(BUILD)/ghostpool-view: $(call objects,$(VIEWER_SOURCES)) $(CORE)
	@$(LINK) -o $@ $^ $(LIBS) $(shell pkg-config --libs $(VIEWER_PACKAGES))

ifeq ($(shell pkg-config --exists $(VIEWER_PACKAGES) && echo found),found)
all: $(BUILD)/ghostpool-view
else
.PHONY: no-viewer
all: no-viewer
no-viewer:
	@echo "note: the viewer is not built; it needs $(VIEWER_PACKAGES)" >&2
endif

# The parts that need no OpenGL.
$(BUILD)/tests/viewer: $(call objects,src/viewer/camera.c src/viewer/draw/models.c)
$(BUILD)/tests/viewer: private LIBS += $(CORE) -lm
