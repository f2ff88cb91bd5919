// The .approx forms, with the error bounds that the PTX ISA gives them.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "forms.cuh"

#define EXACT(expression) [](Real a, Real b) -> Real { return expression; }
#define WITHIN(expression) [](Real a, Real b, Real exact) -> Real { return expression; }
#define RELATIVE(exponent) WITHIN(fabsl(exact) * exp2l(exponent))

// For operands about which nothing is promised.
const Real UNBOUNDED = INFINITY;

static Real ulp(Real value) {
    return ldexpl(1, std::max(ilogbl(value), -126) - 23);
}

static Real error_of_wave(Real angle, Real, Real) {
    return fabsl(angle) <= 2 * M_PI     ? exp2l(-20.5)
           : fabsl(angle) <= 100 * M_PI ? exp2l(-14.7)
                                        : UNBOUNDED;
}

static void approximate(const Text &name, const Texts &endings, Bound bound) {
    for (const Text &ending : endings) {
        const Text type = ending.substr(ending.rfind('.') + 1);
        form(name + "." + ending, Texts(name.find("div") == 0 ? 3 : 2, type));
        forms.back().bound = bound;
    }
}

static void add_approximate_forms() {
    const Texts single = {"f32", "ftz.f32"};
    approximate("rcp.approx", single, {EXACT(1 / a), WITHIN(ulp(exact))});
    approximate("div.full", single, {EXACT(a / b), WITHIN(2 * ulp(exact))});
    approximate("div.approx", single,
                {EXACT(a / b),
                 WITHIN(fabsl(b) >= 0x1p-126 && fabsl(b) <= 0x1p126 ? 2 * ulp(exact) : UNBOUNDED)});
    approximate("sqrt.approx", single, {EXACT(sqrtl(a)), RELATIVE(-23)});
    approximate("rsqrt.approx", single, {EXACT(1 / sqrtl(a)), RELATIVE(-22.9)});
    approximate("sin.approx", single, {EXACT(sinl(a)), error_of_wave});
    approximate("cos.approx", single, {EXACT(cosl(a)), error_of_wave});
    approximate("lg2.approx", single, {EXACT(log2l(a)), WITHIN(0x1p-22 * fmaxl(1, fabsl(exact)))});
    approximate("ex2.approx", single,
                {EXACT(exp2l(a)), WITHIN(2.5 * ulp(exact))}); // 2 from the rounded result
    approximate("tanh.approx", {"f32"}, {EXACT(tanhl(a)), RELATIVE(-11)});
    approximate("tanh.approx", {"f16", "f16x2"}, {EXACT(tanhl(a)), WITHIN(exp2l(-10.987))});
    approximate("tanh.approx", {"bf16", "bf16x2"}, {EXACT(tanhl(a)), WITHIN(0x1p-8)});
    approximate("ex2.approx", {"f16", "f16x2"}, {EXACT(exp2l(a)), RELATIVE(-9.9)});
    approximate("ex2.approx", {"ftz.bf16", "ftz.bf16x2"}, {EXACT(exp2l(a)), RELATIVE(-7)});
    // No bound is given for these, but the first two work on the 20 bits of fraction in the top
    // word.
    approximate("rcp.approx", {"ftz.f64"}, {EXACT(1 / a), RELATIVE(-19)});
    approximate("rsqrt.approx", {"ftz.f64"}, {EXACT(1 / sqrtl(a)), RELATIVE(-19)});
    approximate("rsqrt.approx", {"f64"}, {EXACT(1 / sqrtl(a)), RELATIVE(-51)});
}

struct Format {
    int exponent_bits, fraction_bits;

    explicit Format(const Text &type)
        : exponent_bits(type == "f64"           ? 11
                        : type.find("f16") == 0 ? 5
                                                : 8),
          fraction_bits((type == "f64"   ? 63
                         : type == "f32" ? 31
                                         : 15) -
                        exponent_bits) {}

    int bias() const {
        return (1 << (exponent_bits - 1)) - 1;
    }
    Real least_normal() const {
        return ldexpl(1, 1 - bias());
    }

    // An infinity is as near to the greatest number as the next one would be.
    Real capped(Real value) const {
        return copysignl(fminl(fabsl(value), ldexpl(2, bias())), value);
    }

    Real value(uint64_t bits, bool flushes) const {
        const uint64_t one = 1ull << fraction_bits, fraction = bits % one;
        const int field = bits >> fraction_bits & (2 * bias() + 1);
        Real magnitude = field     ? ldexpl(one + fraction, field - bias() - fraction_bits)
                         : flushes ? 0
                                   : least_normal() * fraction / one;
        if (field > 2 * bias())
            magnitude = fraction ? NAN : INFINITY;
        return bits >> (exponent_bits + fraction_bits) & 1 ? -magnitude : magnitude;
    }
};

struct Verdict {
    uint64_t exact_bits; // those of the result that must be the GPU's
    int bounded, strays;
};

static bool is_special(Real value) {
    return value == 0 || !std::isfinite(value);
}

static Verdict judge(const Form &form, uint64_t a_bits, uint64_t b_bits, uint64_t result) {
    if (!form.bound.exact)
        return {result};
    const Format format(form.kinds[0]);
    const bool flushes = form.code.find("ftz") != Text::npos,
               is_pair = form.kinds[0].find("x2") != Text::npos;
    Verdict verdict = {};
    for (int shift = 0; shift <= 16 * is_pair; shift += 16) {
        const Real a = format.value(a_bits >> shift, flushes),
                   b = form.kinds.size() > 2 ? format.value(b_bits, flushes) : 1;
        const Real exact = form.bound.exact(a, b), actual = format.value(result >> shift, false);
        const Real error = form.bound.error(a, b, format.capped(exact));
        if (is_special(a) || is_special(b) || std::isnan(exact)) {
            verdict.exact_bits |= is_pair ? result & 0xFFFFull << shift : result;
        } else if (error != UNBOUNDED) {
            const Real least = ldexpl(format.least_normal(), flushes ? 0 : -format.fraction_bits);
            verdict.bounded++;
            verdict.strays += std::isnan(actual) ||
                              fabsl(format.capped(actual) - format.capped(exact)) >
                                  error + (fabsl(exact) < format.least_normal() ? least : 0);
        }
    }
    return verdict;
}
