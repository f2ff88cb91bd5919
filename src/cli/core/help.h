// --help, made from the tables of commands and options. The bash completion reads it, and counts on
// commands and options being the lines that start with two spaces and a name.
#pragma once

#include "cli/core/command.h"

void print_help(const Command *command);
