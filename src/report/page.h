// A reviewed run as one HTML page, which has no script and loads nothing.
#ifndef GHOSTPOOL_REPORT_PAGE_H
#define GHOSTPOOL_REPORT_PAGE_H

#include "report/review.h"

#include <stdio.h>

void page_write(FILE *page, const Review *review);

// The style and the title that our pages share. `link` joins two of the user's texts.
void page_begin(FILE *page, const char *subject, const char *link, const char *scene);

#endif
