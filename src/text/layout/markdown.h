// Markdown as styled lines. Prose is wrapped; code and diagrams are kept as they are, and so may
// be wider than the page. Headings of the first two levels are landmarks.
#pragma once

#include "text/layout/page.h"

void show_markdown(Page *page, const char *markdown);
