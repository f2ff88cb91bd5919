format: 2
title: A 2D matrix as row pointers
summary: A kernel fills an int ** matrix, and every pointer has to live on the right side.
limits: {seconds: 30, output_kb: 64}
steps:
  - title: One error, and then every call fails
    symptom: >-
      The launch gives cudaSuccess. The next call that waits for the kernel gives
      cudaErrorIllegalAddress, and so does every call after it.
    repair: >-
      Collect the rows' addresses in a host array, and copy that array into the table on the
      device.
    hints:
      - The kernel reads matrix[i] before it writes matrix[i][j]. Who wrote matrix[i]?
      - There are six calls to cudaMalloc. Where does each one store the address that it gets?
      - >-
        In the loop, allocate into d_rows[i], a host array of N pointers. Then cudaMemcpy d_rows
        to d_matrix.
    guide:
      finding: bad-address
      array: matrix
      says: >-
        This is the table as the kernel finds it. Nothing has written it (?), and it has no room for
        five pointers (!), so each thread takes a stray value for the address of its row. Press `A`
        to go back through the calls that made it.
    expect:
      - outcome: exited
        code: 1
        first_failure: {api: cudaDeviceSynchronize, status: [cudaErrorIllegalAddress]}
        findings: [bad-address]
        prints: ["copy the matrix back: cudaErrorIllegalAddress", 0 of 25 elements are 1]
        output: wrong

  - title: The copy back is refused
    patch: 02-fill-the-table.patch
    symptom: >-
      The kernel runs, but the copy back gives cudaErrorInvalidValue: it asks for 100 bytes from
      an allocation of 40.
    repair: It is tempting to shrink the copy until it fits the table. The next step tries that.
    hints:
      - How many bytes does the copy ask for, and how many were allocated for d_matrix?
      - The table holds five addresses. The 25 numbers are in five other allocations.
      - Replace the one cudaMemcpy with a loop that copies d_rows[i] to matrix[i], N ints each.
    expect:
      - outcome: exited
        code: 1
        first_failure: {api: cudaMemcpy, status: [cudaErrorInvalidValue]}
        findings: [bad-copy]
        prints: [0 of 25 elements are 1]
        output: wrong

  - title: Copying the table instead
    patch: 03-copy-the-table.patch
    detour: true
    symptom: >-
      Every call gives cudaSuccess, and then the host dies of SIGSEGV as it reads the first
      element.
    repair: Leave the host's table alone, and copy each row into the row that it points to.
    hints:
      - What is in matrix[0] before the copy, and what is in it afterwards?
      - cudaMemcpy copies bytes and follows no pointers. The host's table now holds device addresses.
      - Replace the one cudaMemcpy with a loop that copies d_rows[i] to matrix[i], N ints each.
    expect:
      - outcome: signalled
        signal: SIGSEGV
        findings: [device-pointer]

  - title: Only one column is filled
    patch: 04-copy-each-row.patch
    symptom: >-
      No call fails and nothing is out of bounds, yet only column 0 is written. The other 20
      values are whatever the memory held.
    repair: Launch a block of N x N threads, and guard both indices.
    hints:
      - How many threads does the launch start, and how many elements does each write?
      - A plain number as the block size means N x 1 x 1, so threadIdx.y is always 0.
      - Launch with fill<<<1, dim3(N, N)>>>, and test i < N && j < N in the kernel.
    expect:
      - outcome: exited
        code: 1
        findings: [uninitialised]
        output: undefined

  - title: Right, but it leaks
    patch: 05-square-block.patch
    symptom: The output is right and no call fails, but 100 bytes leak in 5 allocations.
    repair: Free each row as well as the table.
    hints:
      - Count the calls to cudaMalloc, and then the calls to cudaFree.
      - cudaFree follows no pointers either. Freeing the table does not free what it points to.
      - Before freeing d_matrix, loop over the rows and cudaFree(d_rows[i]).
    expect:
      - outcome: exited
        code: 0
        findings: [leak]
        output: right
