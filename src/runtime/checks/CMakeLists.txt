cudalab_module(checks OBJECT
  SOURCES alignment.c bounds.c byte_set.c checks.c copy.c deadlock.c describe.c findings.c halt.c
          leak.c lifetime.c padding.c pointer.c uninitialised.c
  USES sim wire)
