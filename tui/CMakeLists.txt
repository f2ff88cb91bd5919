cudalab_module(tui STATIC
  SOURCES actions.c app.c body.c editor.c footer.c frame.c header.c keys.c layout.c pager.c
          practice.c progress.c rescue.c search.c story.c study.c terminal.c tui.c view.c
          view_cases.c view_findings.c view_help.c view_lesson.c view_list.c view_output.c
          view_source.c view_statuses.c view_step.c
          prompt.c speed.c view_speed.c
  USES text PkgConfig::NCURSES)
add_subdirectory(debug)
