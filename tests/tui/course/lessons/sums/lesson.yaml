format: 1
title: Doubling four numbers
summary: A program small enough to test the screen with.
files: [lessons/sums/twice.cuh]
cases:
  - args: ["4"]
  - args: ["50"]
steps:
  - title: A misspelt name
    symptom: It does not build.
    repair: Pass something that exists.
    hints: [Read the message., Look at the launch.]
    expect:
      - {outcome: build-failed, build_error: [devise]}
  - title: A null pointer
    patch: 02-null.patch
    detour: true
    symptom: The copy back fails.
    repair: Pass the allocation.
    hints: [What does the kernel get?]
    expect:
      - outcome: exited
        first_failure: {api: cudaMemcpy, status: [cudaErrorIllegalAddress]}
  - title: Too few threads
    patch: 03-device.patch
    symptom: The last number is not doubled.
    repair: Launch four threads, and free the memory.
    hints: [Count them.]
    guide:
      line: cudaMemcpy(values,device
      array: device
      says: The fourth number is as it came.
    expect:
      - {outcome: exited, findings: [leak], output: wrong}
