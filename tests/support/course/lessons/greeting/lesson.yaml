format: 1
title: A greeting
files: [include/greeting.h]
steps:
  - title: A misspelt macro
    expect:
      - {outcome: build-failed, build_error: [GREETNIG]}
