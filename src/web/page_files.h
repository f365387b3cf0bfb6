// The files of src/web/page, which the build puts inside the program.
#ifndef GHOSTPOOL_WEB_PAGE_FILES_H
#define GHOSTPOOL_WEB_PAGE_FILES_H

#include "scene/built_in.h"

// Each is named by its path in that folder. Ends with a NULL name.
extern const BuiltIn PAGE_FILES[];

#endif
