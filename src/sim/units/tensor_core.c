#include "sim/units/tensor_core.h"

#include <glib.h>
#include <math.h>

#include "sim/alu/format.h"

// A zero's exponent is so low that a product with it is never the largest.
enum { KEPT_BITS = 25, ZERO_EXPONENT = -400, LEAST_EXPONENT = -133 };

typedef struct {
    double value;
    int32_t exponent;
} UnpackedFloat;

static double power_of_two(int32_t exponent) {
    return double_from_bits((uint64_t)(exponent + 1023) << 52);
}

// A subnormal number has the least normal exponent.
static inline UnpackedFloat unpack(uint32_t bits, int32_t exponent_bits, int32_t fraction_bits) {
    const int32_t all_ones = (1 << exponent_bits) - 1;
    const int32_t field = (int32_t)(bits >> fraction_bits) & all_ones;
    const uint32_t fraction = bits & ((1U << fraction_bits) - 1);
    const int32_t exponent = MAX(field, 1) - all_ones / 2;
    double value =
        (fraction | (field ? 1U << fraction_bits : 0)) * power_of_two(exponent - fraction_bits);
    if (field == all_ones)
        value = fraction ? NAN : INFINITY;
    return (UnpackedFloat){bits >> (exponent_bits + fraction_bits) & 1 ? -value : value,
                           value == 0 ? ZERO_EXPONENT : exponent};
}

static UnpackedFloat unpack_as(PtxType type, uint32_t bits) {
    switch (type) {
    case PTX_F16:
        return unpack(bits, 5, 10);
    case PTX_BF16:
        return unpack(bits, 8, 7);
    case PTX_TF32:
        return unpack(bits >> 13, 8, 10);
    case PTX_F32:
        return unpack(bits, 8, 23);
    case PTX_S8:
        return (UnpackedFloat){.value = (int8_t)bits};
    default:
        return (UnpackedFloat){.value = (uint8_t)bits};
    }
}

void tensor_core_set(Factors *factors, uint32_t index, PtxType type, uint32_t bits) {
    const UnpackedFloat number = unpack_as(type, bits);
    factors->values[index] = number.value;
    factors->exponents[index] = number.exponent;
}

static double plain_sum(const Factors *a, const Factors *b, uint32_t start, uint32_t end) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (uint32_t i = start; i < end; i++)
        sum += a->values[i] * b->values[i];
    return sum;
}

static double add_products(const Factors *a, const Factors *b, uint32_t start, uint32_t end,
                           UnpackedFloat addend) {
    const double plain = addend.value + plain_sum(a, b, start, end);
    if (!isfinite(plain))
        return plain;
    int32_t largest = MAX(addend.exponent, LEAST_EXPONENT);
    for (uint32_t i = start; i < end; i++)
        largest = MAX(largest, a->exponents[i] + b->exponents[i]);
    const double scale = power_of_two(KEPT_BITS - largest);
    int64_t sum = (int32_t)(addend.value * scale);
    for (uint32_t i = start; i < end; i++)
        sum += (int32_t)(a->values[i] * b->values[i] * scale);
    return (double)sum * power_of_two(largest - KEPT_BITS);
}

// A float is rounded towards zero, and yet overflows to infinity.
static uint32_t truncated(double sum) {
    if (isnan(sum))
        return INT32_MAX;
    const float nearest = (float)sum;
    uint32_t bits = 0;
    memcpy(&bits, &nearest, sizeof bits);
    return bits - (fabs((double)nearest) > fabs(sum) && fabs(sum) < 0x1p128);
}

uint32_t tensor_core_dot(const DotProduct *dot, const Factors *a, const Factors *b,
                         uint32_t addend) {
    if (dot->result == PTX_S32) {
        const int64_t sum = (int32_t)addend + (int64_t)plain_sum(a, b, 0, dot->length);
        return (uint32_t)(dot->saturates ? CLAMP(sum, INT32_MIN, INT32_MAX) : sum);
    }
    PtxType type = dot->addend;
    for (uint32_t start = 0; start < dot->length; start += dot->step, type = dot->result) {
        const double sum = add_products(a, b, start, start + dot->step, unpack_as(type, addend));
        addend = dot->result == PTX_F32 ? truncated(sum)
                                        : (uint32_t)format_encode(PTX_F16, sum, ROUND_NEAREST_EVEN);
    }
    return addend;
}
