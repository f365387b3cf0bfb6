// The names inside a recording, for its writer and its reader. docs/recording.md describes them.
#ifndef GHOSTPOOL_RECORD_FORMAT_H
#define GHOSTPOOL_RECORD_FORMAT_H

#include "record.pb-c.h"
#include "sonar.pb-c.h"
#include "world.pb-c.h"

enum { RECORDING_FORMAT = 1 };

// The reader takes a larger message for a gap. The recorder's queue holds none so large.
enum { LARGEST_RECORD = 8 << 20 };

#define RUN_METADATA "ghostpool.run"
#define CLOCK_METADATA "ghostpool.clock" // its "step" is the seconds in a tick
#define SCENE_ATTACHMENT "scene.yaml"
#define MESSAGES_TOPIC "/messages" // of gpool.Fate
#define FILE_ATTACHMENT "files/"   // and then its name in the scene

// Keys of a samples channel. Every chunk repeats its channels, so no one loss takes these away.
#define FORMAT_KEY "format"
#define ROBOT_KEY "robot" // a gpool.Robot, in hexadecimal

// A FileDescriptorSet of all that is recorded, which the build makes.
extern const unsigned char RECORD_SCHEMAS[];
extern const size_t RECORD_SCHEMAS_SIZE;

// The version and, in a checkout, the commit.
extern const char RECORD_BUILD[];

#endif
