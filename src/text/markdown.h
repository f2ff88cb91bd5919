// Markdown as styled lines. Prose is wrapped; code and diagrams are kept as they are, and so may
// be wider than the page. Each heading is a landmark.
#pragma once

#include "text/page.h"

void show_markdown(Page *page, const char *markdown);
