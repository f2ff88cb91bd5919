// Changes what the device has computed on its way to the host, to show whether a program's output
// really comes from its kernels. Bytes that the host only sent there and back stay as they were,
// even if a kernel copied them on the way, and so do words of zeros.
#pragma once

// From now on, for the rest of the run.
void perturb_attach(void);
