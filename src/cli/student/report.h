// How an attempt did, as `check` and `watch` print it.
#pragma once

#include <jansson.h>

#include "cli/core/context.h"
#include "text/layout/page.h"

// Both give the details of the case that decides, unless --case names another. The second returns
// a new reference.
void show_report(Page *page, const CommandContext *context, const CheckRun *check_run,
                 const Arguments *arguments);
json_t *report_to_json(const CommandContext *context, const CheckRun *check_run,
                       const Arguments *arguments);

ExitStatus report_exit_status(const CheckRun *check_run);
