// Finds the Q4_K block with the least squared error that a short search can reach.
//
// A sub-block's 16 levels are a ladder: low + step * q. The search
//   1. fits each ladder freely, from several starts, since the error has many local minima;
//   2. picks d and dmin so that every ladder is within reach of the 6-bit scales and minimums;
//   3. tries the scales and minimums around each ladder, by their true error;
//   4. fits d and dmin to those choices by least squares, and keeps the result if it is better.
//
// A vector's lanes are sub-blocks, so no sum crosses lanes and every CPU gives the same bytes.
#include "formats/q4_k_quantize.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "base/error.hpp"
#include "formats/q4_k.hpp"
#include "formats/range.hpp"

namespace tw {
namespace {

constexpr int kLanes = 4;
using Lanes = float __attribute__((vector_size(kLanes * sizeof(float))));

constexpr int kRun = BlockQ4K::kSubBlockWeights;
constexpr int kGroups = BlockQ4K::kSubBlocks / kLanes;
constexpr float kTopQuant = 15;
constexpr float kTopCode = 63;
constexpr float kSmallestHalf = 0x1p-24F;
constexpr float kLargestHalf = 65504;

/// The lowest level that the format has is -63 * 65504. This leaves room for a ladder to reach below its values.
constexpr int64_t kLargestMagnitude = 4'000'000;

/// Four sub-blocks: element l holds weight l of each.
using Group = std::array<Lanes, kRun>;
template <class T>
using PerGroup = std::array<T, kGroups>;

Lanes splat(float value) {
    return Lanes{} + value;
}

Lanes min(Lanes a, Lanes b) {
    return a < b ? a : b;
}

Lanes max(Lanes a, Lanes b) {
    return a > b ? a : b;
}

/// The nearest whole number from 0 to `top`.
Lanes nearest(Lanes value, float top) {
    // Floats from 2^23 up have no fraction, so the addition rounds.
    constexpr float kRounder = 0x1p23F;
    return min(max(value, Lanes{}), splat(top)) + kRounder - kRounder;
}

struct Ladder {
    Lanes low;
    Lanes step;
};

/// Calls visit(l, q, miss) with the nearest level of each weight, and how far the weight lies above it.
template <class Visit>
TW_ALWAYS_INLINE void climb(const Group& x, Ladder ladder, Visit visit) {
    const Lanes inverse = 1 / max(ladder.step, splat(kSmallestHalf));
    for (int l = 0; l < kRun; ++l) {
        const Lanes height = x[l] - ladder.low;
        const Lanes q = nearest(height * inverse, kTopQuant);
        visit(l, q, height - ladder.step * q);
    }
}

Lanes squared_error(const Group& x, Ladder ladder) {
    Lanes sum{};
    climb(x, ladder, [&](int, Lanes, Lanes miss) { sum += miss * miss; });
    return sum;
}

/// The sums that a least-squares correction needs. They are of misses, not weights, so a large mean costs no precision.
struct Moments {
    Lanes q, q_q, miss, miss_q, miss_miss;
};

Moments moments(const Group& x, Ladder ladder) {
    Moments sum{};
    climb(x, ladder, [&](int, Lanes q, Lanes miss) {
        sum = {sum.q + q, sum.q_q + q * q, sum.miss + miss, sum.miss_q + miss * q, sum.miss_miss + miss * miss};
    });
    return sum;
}

struct Fit {
    Ladder ladder;
    Lanes error;

    void keep_better(const Fit& other) {
        // Of fits that tie, the first stays. Sub-blocks that are alike then get one step, which d can hit exactly.
        constexpr float kTie = 1e-4F;
        const auto better = other.error < error - kTie * ladder.step * ladder.step;
        ladder = {better ? other.ladder.low : ladder.low, better ? other.ladder.step : ladder.step};
        error = better ? other.error : error;
    }
};

/// Moves a ladder to where it best fits the quants that it gives now.
Fit refit(const Group& x, Ladder ladder) {
    const Moments sum = moments(x, ladder);
    // The spread of whole numbers is 0 or nearly 1 at least. If it is 0, only the ladder's height can be fitted.
    const Lanes spread = sum.q_q - sum.q * sum.q / kRun;
    const Lanes stretch = spread > 0 ? (sum.miss_q - sum.miss * sum.q / kRun) / max(spread, splat(0.5F)) : Lanes{};
    const Lanes shift = (sum.miss - stretch * sum.q) / kRun;
    return {{ladder.low + shift, ladder.step + stretch}, sum.miss_miss - shift * sum.miss - stretch * sum.miss_q};
}

/// From the least weight of each sub-block to the greatest.
Ladder span_of(const Group& x) {
    Lanes low = x[0];
    Lanes high = x[0];
    for (const Lanes weight : x) {
        low = min(low, weight);
        high = max(high, weight);
    }
    return {low, (high - low) / kTopQuant};
}

Ladder fit_freely(const Group& x, Ladder span) {
    // Weights that were quantised before, or are ternary, lie exactly on a ladder that may not use its top levels.
    constexpr std::array kUsedSteps{14.0F, 13.0F, 12.0F};
    // How many steps each end of a start lies inside the span. Clipping the ends a little usually wins.
    constexpr std::array kInsets{-0.25F, 0.15F, 0.55F};
    Fit best = refit(x, span);
    for (const float steps : kUsedSteps) best.keep_better(refit(x, {span.low, span.step * (kTopQuant / steps)}));
    for (const float bottom : kInsets) {
        for (const float top : kInsets) {
            best.keep_better(refit(x, {span.low + bottom * span.step, span.step * (1 - (bottom + top) / kTopQuant)}));
        }
    }
    return refit(x, best.ladder).ladder;
}

/// The 6-bit scales and minimums of a group.
struct Codes {
    Lanes scale;
    Lanes minimum;
};

/// d and dmin, as values that a half holds exactly.
struct Units {
    float d;
    float dmin;

    [[nodiscard]] Ladder ladder(Codes codes) const { return {-dmin * codes.minimum, d * codes.scale}; }
};

float nearest_half(double value) {
    return half_to_float(float_to_half(static_cast<float>(std::clamp<double>(value, -kLargestHalf, kLargestHalf))));
}

float half_not_below(float value) {
    // A value that is a half but for the rounding of the fit stays that half.
    constexpr float kSlack = 0x1p-14F;
    const float rounded = nearest_half(value);
    if (rounded >= value - std::abs(value) * kSlack || rounded == kLargestHalf) return rounded;
    return half_to_float(static_cast<uint16_t>(float_to_half(rounded) + (value > 0 ? 1 : -1)));
}

Lanes ratio(Lanes value, float unit) {
    return unit == 0 ? Lanes{} : value / unit;
}

float greatest(const PerGroup<Lanes>& values) {
    const Lanes both = max(values[0], values[1]);
    return std::max({both[0], both[1], both[2], both[3]});
}

/// Picks d and dmin, and moves each ladder's foot to a height that some minimum reaches, keeping its top.
Units choose_units(PerGroup<Ladder>& ladders, bool all_positive) {
    // A negative dmin lifts the ladders off zero, but then none of them can start below it.
    const float sign = all_positive ? -1 : 1;
    const float deepest = std::max(greatest({-sign * ladders[0].low, -sign * ladders[1].low}), 0.0F);
    const float dmin = half_not_below(sign * deepest / kTopCode);
    for (Ladder& ladder : ladders) {
        const Lanes top = ladder.low + kTopQuant * ladder.step;
        const Lanes wanted = ratio(-ladder.low, dmin);
        const Lanes closest = -dmin * nearest(wanted, kTopCode);
        // A ladder that is short beside dmin must start below its weights, or it would miss them all.
        const Lanes below = -dmin * nearest(wanted + sign / 2, kTopCode);
        const Lanes foot = closest - ladder.low > ladder.step / 2 ? below : closest;
        const auto reachable = (foot - ladder.low) * (foot - ladder.low) < ladder.step * ladder.step / 4;
        ladder = {reachable ? ladder.low : foot, reachable ? ladder.step : (top - foot) / kTopQuant};
    }
    return {half_not_below(std::max(greatest({ladders[0].step, ladders[1].step}), 0.0F) / kTopCode), dmin};
}

struct Choice {
    Codes codes;
    Lanes error;
};

/// Tries the scales within `reach` of a ladder's, each with the minimums that keep the ladder's middle in place.
Choice choose_codes(const Group& x, Ladder ladder, Units units, int reach) {
    constexpr float kMiddle = kTopQuant / 2;
    const Codes closest{nearest(ratio(ladder.step, units.d), kTopCode),
                        nearest(ratio(-ladder.low, units.dmin), kTopCode)};
    Choice best{closest, splat(INFINITY)};
    for (int wider = -reach; wider <= reach; ++wider) {
        const Lanes scale = nearest(closest.scale + static_cast<float>(wider), kTopCode);
        const Lanes minimum = ratio(kMiddle * (units.d * scale - ladder.step) - ladder.low, units.dmin);
        for (const float lower : {-1.0F, 0.0F, 1.0F}) {
            const Codes codes{scale, nearest(minimum + lower, kTopCode)};
            const Lanes error = squared_error(x, units.ladder(codes));
            const auto better = error < best.error;
            best = {{better ? codes.scale : best.codes.scale, better ? codes.minimum : best.codes.minimum},
                    min(error, best.error)};
        }
    }
    return best;
}

struct Encoding {
    Units units;
    PerGroup<Codes> codes;
    float error;
};

Encoding encode_near(const PerGroup<Group>& x, const PerGroup<Ladder>& ladders, Units units, int reach) {
    Encoding encoding{units, {}, 0};
    for (int g = 0; g < kGroups; ++g) {
        const Choice choice = choose_codes(x[g], ladders[g], units, reach);
        encoding.codes[g] = choice.codes;
        for (int lane = 0; lane < kLanes; ++lane) encoding.error += choice.error[lane];
    }
    return encoding;
}

/// Least squares of weight = d * u - dmin * v over the block, where u = scale * q and v = minimum.
Units refit_units(const PerGroup<Group>& x, const Encoding& encoding) {
    double uu = 0, uv = 0, vv = 0, miss_u = 0, miss_v = 0;
    for (int g = 0; g < kGroups; ++g) {
        const Moments sum = moments(x[g], encoding.units.ladder(encoding.codes[g]));
        for (int lane = 0; lane < kLanes; ++lane) {
            const double scale = encoding.codes[g].scale[lane];
            const double minimum = encoding.codes[g].minimum[lane];
            uu += scale * scale * sum.q_q[lane];
            uv += scale * minimum * sum.q[lane];
            vv += minimum * minimum * kRun;
            miss_u += scale * sum.miss_q[lane];
            miss_v += minimum * sum.miss[lane];
        }
    }
    // dmin is rounded first, so that d can make up for it. Where the two cannot be told apart, dmin stays.
    const auto [d, dmin] = encoding.units;
    const double determinant = uu * vv - uv * uv;
    const float new_dmin = determinant > 0 ? nearest_half(dmin + (uv * miss_u - uu * miss_v) / determinant) : dmin;
    return {uu > 0 ? nearest_half(std::max(d + (miss_u + (new_dmin - dmin) * uv) / uu, 0.0)) : d, new_dmin};
}

Encoding search(const PerGroup<Group>& x) {
    constexpr int kReach = 2;
    const PerGroup<Ladder> spans{span_of(x[0]), span_of(x[1])};
    PerGroup<Ladder> ladders{fit_freely(x[0], spans[0]), fit_freely(x[1], spans[1])};
    const Units units = choose_units(ladders, greatest({-spans[0].low, -spans[1].low}) <= 0);
    const Encoding first = encode_near(x, ladders, units, kReach);
    const Units refitted = refit_units(x, first);
    const Encoding second =
        encode_near(x, {refitted.ladder(first.codes[0]), refitted.ladder(first.codes[1])}, refitted, 0);
    return second.error < first.error ? second : first;
}

void store_half(uint8_t* bytes, float value) {
    const uint16_t half = float_to_half(value);
    bytes[0] = static_cast<uint8_t>(half);
    bytes[1] = static_cast<uint8_t>(half >> 8);
}

/// The inverse of unpack_scale_min(), into bytes that start as zeros.
void pack_scale_min(uint8_t* bytes, int j, ScaleMin pair) {
    if (j < 4) {
        bytes[j] |= pair.scale;
        bytes[j + 4] |= pair.min;
    } else {
        bytes[j + 4] = static_cast<uint8_t>((pair.scale & 15) | (pair.min & 15) << 4);
        bytes[j - 4] |= pair.scale >> 4 << 6;
        bytes[j] |= pair.min >> 4 << 6;
    }
}

BlockQ4K quantize_block(const float* values) {
    PerGroup<Group> x{};
    for (int j = 0; j < BlockQ4K::kSubBlocks; ++j) {
        for (int l = 0; l < kRun; ++l) x[j / kLanes][l][j % kLanes] = values[j * kRun + l];
    }
    const Encoding encoding = search(x);
    BlockQ4K block{};
    store_half(block.d, encoding.units.d);
    store_half(block.dmin, encoding.units.dmin);
    for (int g = 0; g < kGroups; ++g) {
        const Codes codes = encoding.codes[g];
        for (int lane = 0; lane < kLanes; ++lane) {
            pack_scale_min(block.scales, g * kLanes + lane,
                           {static_cast<int>(codes.scale[lane]), static_cast<int>(codes.minimum[lane])});
        }
        climb(x[g], encoding.units.ladder(codes), [&](int l, Lanes q, Lanes) {
            for (int lane = 0; lane < kLanes; lane += 2) {
                block.quants[(g * kLanes + lane) / 2 * kRun + l] = static_cast<uint8_t>(q[lane] + 16 * q[lane + 1]);
            }
        });
    }
    return block;
}

}  // namespace

void quantize_q4k(const float* values, int64_t count, uint8_t* blocks) {
    require_in_range({values, static_cast<size_t>(count) * BlockQ4K::kWeights}, "Q4_K", kLargestMagnitude);
    auto* out = reinterpret_cast<BlockQ4K*>(blocks);
    for (int64_t b = 0; b < count; ++b) out[b] = quantize_block(values + b * BlockQ4K::kWeights);
}

}  // namespace tw
