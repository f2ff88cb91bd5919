target_sources(lab PRIVATE
  assessment.c attempt.c budget.c case.c comparison.c course.c cover.c document.c error.c
  examination.c expectation.c giveaway.c guide.c judge.c landing.c lesson.c output.c provenance.c
  quote.c reach.c review.c ruling.c source.c stored.c suggest.c symptom.c topic.c transcript.c
  verification.c)
target_link_libraries(lab PRIVATE PkgConfig::YAML m)
