// A kernel's body that keeps many values live at once, in registers even under -G.
#pragma once

#if __CUDACC_VER_MAJOR__ != 13 || __CUDACC_VER_MINOR__ != 0
#error the toolkit lacks the ptxas of CUDA 13.0, whose registers and frames are recorded
#endif

#define EIGHT(F, p) F(p##0) F(p##1) F(p##2) F(p##3) F(p##4) F(p##5) F(p##6) F(p##7)
#define LIVE24(F) EIGHT(F, a) EIGHT(F, b) EIGHT(F, c)
#define LIVE48(F) LIVE24(F) EIGHT(F, d) EIGHT(F, e) EIGHT(F, f)
#define LIVE72(F) LIVE48(F) EIGHT(F, g) EIGHT(F, h) EIGHT(F, i)
#define LIVE96(F) LIVE72(F) EIGHT(F, j) EIGHT(F, k) EIGHT(F, l)
#define LOAD(v) unsigned v = *in++;
#define STEP(v) carry = v = v * 3 + carry;
#define MIX(LIVE)                                \
    const unsigned *in = data;                   \
    unsigned carry = threadIdx.x;                \
    LIVE(LOAD)                                   \
    for (int round = 0; round < rounds; round++) { \
        LIVE(STEP)                               \
    }                                            \
    if (carry == 12345)                          \
        data[1000] = carry;
