target_sources(debug PRIVATE
  absence.c answer_accesses.c answer_arrays.c answer_threads.c answer_value.c answer_variables.c
  area.c arithmetic.c constants.c evaluate.c footprints.c format.c inspect.c literal.c locals.c
  names.c omissions.c pointer.c question.c sheet.c source.c syntax.c types.c value.c viewpoint.c)
