// What we read of STL and PLY files before assimp does. Both screens get every input.
#include "fuzz/support/reason.h"
#include "geometry/mesh_screen.h"

static void try_screen(MeshScreen *screen, const uint8_t *data, size_t size) {
    FILE *stream = fmemopen((void *)data, size, "rb");
    REQUIRE(stream);
    size_t kept = size;
    Error error = {0};
    if (screen(stream, &kept, &error))
        REQUIRE(kept <= size && size - kept < 50); // only padding is left out, never a triangle
    else
        require_reason(&error);
    fclose(stream);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size > 0) {
        try_screen(mesh_screen_stl, data, size);
        try_screen(mesh_screen_ply, data, size);
    }
    return 0;
}
