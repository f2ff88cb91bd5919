// A header with no code, of which the DWARF says nothing.
#pragma once

#define TILE 4
