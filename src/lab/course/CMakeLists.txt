target_sources(lab PRIVATE
  assessment.c attempt.c budget.c case.c comparison.c course.c cover.c document.c error.c
  examination.c expectation.c judge.c lesson.c output.c provenance.c quote.c reach.c ruling.c
  source.c suggest.c topic.c transcript.c verification.c
  guide.c landing.c)
target_link_libraries(lab PRIVATE PkgConfig::YAML m)
