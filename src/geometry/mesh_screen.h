// What must be known of a mesh's file before assimp reads it. It takes all the memory that a file
// asks for, spins on a PLY header that is cut short, and takes a cut file for a whole one.
#ifndef GHOSTPOOL_GEOMETRY_MESH_SCREEN_H
#define GHOSTPOOL_GEOMETRY_MESH_SCREEN_H

#include "base/error.h"

#include <stdio.h>

// The stream is at its start. It may lower `*size`, to leave out padding at the file's end. Fails
// with ERROR_INPUT, in words that follow the file's name.
typedef bool MeshScreen(FILE *stream, size_t *size, Error *error);
MeshScreen mesh_screen_stl, mesh_screen_ply;

// Fails in that way past MOST_TRIANGLES.
bool mesh_check_triangles(double count, Error *error);

#endif
