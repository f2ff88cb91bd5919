format: 2
title: Row-major data, column-major cuBLAS
summary: 60,000 small products in one cuBLAS call, which reads every C array as its transpose.
limits: {seconds: 180, output_kb: 64} # a student's own kernel is slow to simulate at this size
cases: # the number of matrices
  - args: []
  - args: [{from: 2, to: 500}]
steps:
  - title: A name from the manual
    symptom: The build fails, because nothing called batchCount is declared.
    repair: Pass the program's own variable, batch_count.
    hints:
      - Read nvcc's first error. It gives the line and the name.
      - batchCount is what the cuBLAS manual calls that parameter. What does this program call it?
      - Change the call's last argument to batch_count.
    expect:
      - outcome: build-failed
        build_error: ['identifier "batchCount" is undefined']

  - title: Row lengths as leading dimensions
    patch: 02-spell-the-name.patch
    symptom: The call gives CUBLAS_STATUS_INVALID_VALUE, and cuBLAS blames parameter number 8.
    repair: >-
      The widely given answer is to put B first and transpose both operands. The next step tries
      that.
    hints:
      - Count the arguments from 1, leaving out the handle. Which is number 8?
      - >-
        cuBLAS stores matrices column by column, so it reads each of these arrays as the transpose
        of the matrix that you mean. What is the transpose of A times B?
      - >-
        Keep CUBLAS_OP_N, pass B and its stride first, and set m = COLS, n = ROWS, lda = COLS,
        ldb = INNER and ldc = COLS.
    expect:
      - outcome: exited
        code: 1
        first_failure: {api: cublasSgemmStridedBatched, status: [CUBLAS_STATUS_INVALID_VALUE]}
        prints: [parameter number 8 had an illegal value]

  - title: Swapping and transposing
    patch: 03-transpose-both.patch
    detour: true
    symptom: CUBLAS_STATUS_INVALID_VALUE again, and this time cuBLAS blames parameter number 10.
    repair: >-
      It is tempting to go back and give cuBLAS whatever leading dimensions it accepts. The next
      step tries that.
    hints:
      - Parameter 10 is ldb. With CUBLAS_OP_T, what is the least that it may be?
      - cuBLAS already sees each array transposed. CUBLAS_OP_T transposes it back.
      - Change CUBLAS_OP_T to CUBLAS_OP_N, and leave the rest as it is.
    expect:
      - outcome: exited
        code: 1
        first_failure: {api: cublasSgemmStridedBatched, status: [CUBLAS_STATUS_INVALID_VALUE]}
        prints: [parameter number 10 had an illegal value]

  - title: Satisfying the checks
    patch: 04-satisfy-the-checks.patch
    detour: true
    symptom: Every call succeeds, and more than 99% of C is wrong.
    repair: >-
      Ask for the transposed product: B first, no transposes, m and n swapped, and each array's
      row length as its leading dimension.
    hints:
      - A leading dimension describes the memory. Are the elements of a column of A really adjacent?
      - >-
        Read column by column, the arrays hold the transposes of A, B and C. The transpose of C is
        the transpose of B times the transpose of A.
      - >-
        Pass B and its stride first, and set m = COLS, n = ROWS, lda = COLS, ldb = INNER and
        ldc = COLS.
    guide:
      call: cublasSgemmStridedBatched
      array: d_a
      element: float
      width: 20
      order: columns
      says: >-
        This is A as cuBLAS has just read it: down the columns, 20 to a column. The program wrote it
        along the rows, so its first row, -8 to 0, now starts the first column. Press `|`, then `=`
        and 9, for the same bytes as the program meant them.
    expect:
      - outcome: exited
        code: 1
        findings: []
        prints: ["first: 2 of 640 right", "all: 165881 of 38400000 right"]
        output: wrong
