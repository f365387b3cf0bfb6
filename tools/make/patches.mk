# The viewer's levels of detail for terrain need no OpenGL, and are tested without it.
$(BUILD)/tests/viewer: $(BUILD)/obj/src/viewer/draw/patches.o
