#include "support/decoder.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>
#include <string>

#include "tilewright/format.h"

namespace tw::test {
namespace {

using Bytes = const uint8_t*;

/// `width` bits of a little-endian string of bits, which lie within one byte.
int field(Bytes bytes, int first_bit, int width) {
    return (bytes[first_bit / 8] >> (first_bit % 8)) % (1 << width);
}

/// Field `index` where each `run` bytes hold their first fields in their low bits, their next ones above, and so on.
int striped(Bytes bytes, int index, int width, int run) {
    const int per_run = run * 8 / width;
    return field(bytes + index / per_run * run + index % run, index % per_run / run * width, width);
}

int signed_byte(uint8_t byte) {
    return byte < 128 ? byte : byte - 256;
}

double half(Bytes bytes) {
    static const std::vector<double> magnitudes = [] {
        std::vector<double> values(1 << 15, NAN);
        for (int bits = 0; bits < 31 * 1024; ++bits) {
            values[bits] = bits < 1024 ? std::ldexp(bits, -24) : std::ldexp(1024 + bits % 1024, bits / 1024 - 25);
        }
        values[31 * 1024] = INFINITY;
        return values;
    }();
    const double magnitude = magnitudes[bytes[1] % 128 * 256 + bytes[0]];
    return bytes[1] >= 128 ? -magnitude : magnitude;
}

double single(uint8_t lowest, uint8_t low, Bytes upper) {
    return std::bit_cast<float>(lowest + (low << 8) + (upper[0] << 16) + (uint32_t{upper[1]} << 24));
}

int five_bits(Bytes high_then_low, int i) {
    return 16 * field(high_then_low, i, 1) + striped(high_then_low + 4, i, 4, 16);
}

/// Of Q4_K and Q5_K.
double scaled_and_offset(Bytes b, int i, int quant) {
    const int j = i / 32;
    Bytes packed = b + 4;
    const int scale = j < 4 ? packed[j] % 64 : packed[j + 4] % 16 + 16 * (packed[j - 4] / 64);
    const int minimum = j < 4 ? packed[j + 4] % 64 : packed[j + 4] / 16 + 16 * (packed[j] / 64);
    return half(b) * scale * quant - half(b + 2) * minimum;
}

double q2_k(Bytes b, int i) {
    return half(b + 80) * field(b + i / 16, 0, 4) * striped(b + 16, i, 2, 32) - half(b + 82) * field(b + i / 16, 4, 4);
}

double q3_k(Bytes b, int i) {
    const int scale = striped(b + 96, i / 16, 4, 8) + 16 * striped(b + 104, i / 16, 2, 4) - 32;
    return half(b + 108) * scale * (striped(b + 32, i, 2, 32) + 4 * striped(b, i, 1, 32) - 4);
}

double q5_k(Bytes b, int i) {
    return scaled_and_offset(b, i, striped(b + 48, i, 4, 32) + 16 * striped(b + 16, i, 1, 32));
}

double q6_k(Bytes b, int i) {
    const int quant = striped(b, i, 4, 64) + 16 * striped(b + 128, i, 2, 32) - 32;
    return half(b + 208) * signed_byte(b[192 + i / 16]) * quant;
}

int nonlinear(Bytes quants, int i) {
    constexpr int kLevels[] = {-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113};
    return kLevels[striped(quants, i, 4, 16)];
}

double iq4_xs(Bytes b, int i) {
    const int j = i / 32;
    return half(b) * (field(b + 4, 4 * j, 4) + 16 * field(b + 2, 2 * j, 2) - 32) * nonlinear(b + 8, i);
}

double mxfp4(Bytes b, int i) {
    constexpr double kMagnitudes[] = {0, 0.5, 1, 1.5, 2, 3, 4, 6};
    const int code = striped(b + 1, i, 4, 16);
    return std::ldexp(code < 8 ? kMagnitudes[code] : -kMagnitudes[code - 8], b[0] - 127);
}

constexpr KnownFormat kFormats[] = {
    {TW_FORMAT_F32, 1, 4, -1, -1, [](Bytes b, int) { return single(b[0], b[1], b + 2); }},
    {TW_FORMAT_F16, 1, 2, 0, -1, [](Bytes b, int) { return half(b); }},
    {TW_FORMAT_BF16, 1, 2, -1, -1, [](Bytes b, int) { return single(0, 0, b); }},
    {TW_FORMAT_Q4_0, 32, 18, 0, -1, [](Bytes b, int i) { return half(b) * (striped(b + 2, i, 4, 16) - 8); }},
    {TW_FORMAT_Q4_1, 32, 20, 0, 2, [](Bytes b, int i) { return half(b) * striped(b + 4, i, 4, 16) + half(b + 2); }},
    {TW_FORMAT_Q5_0, 32, 22, 0, -1, [](Bytes b, int i) { return half(b) * (five_bits(b + 2, i) - 16); }},
    {TW_FORMAT_Q5_1, 32, 24, 0, 2, [](Bytes b, int i) { return half(b) * five_bits(b + 4, i) + half(b + 2); }},
    {TW_FORMAT_Q8_0, 32, 34, 0, -1, [](Bytes b, int i) { return half(b) * signed_byte(b[2 + i]); }},
    {TW_FORMAT_Q2_K, 256, 84, 80, 82, q2_k},
    {TW_FORMAT_Q3_K, 256, 110, 108, -1, q3_k},
    {TW_FORMAT_Q4_K, 256, 144, 0, 2, [](Bytes b, int i) { return scaled_and_offset(b, i, striped(b + 16, i, 4, 32)); }},
    {TW_FORMAT_Q5_K, 256, 176, 0, 2, q5_k},
    {TW_FORMAT_Q6_K, 256, 210, 208, -1, q6_k},
    {TW_FORMAT_IQ4_NL, 32, 18, 0, -1, [](Bytes b, int i) { return half(b) * nonlinear(b + 2, i); }},
    {TW_FORMAT_IQ4_XS, 256, 136, 0, -1, iq4_xs},
    {TW_FORMAT_MXFP4, 32, 17, -1, -1, mxfp4},
};

}  // namespace

std::vector<double> KnownFormat::decode(std::span<const uint8_t> blocks) const {
    std::vector<double> values;
    values.reserve(blocks.size() / block_bytes * block_weights);
    for (size_t at = 0; at < blocks.size(); at += block_bytes) {
        for (int i = 0; i < block_weights; ++i) values.push_back(weight(&blocks[at], i));
    }
    return values;
}

std::span<const KnownFormat> known_formats() {
    return kFormats;
}

const KnownFormat& known_format(int32_t id) {
    const KnownFormat* found = std::ranges::find(kFormats, id, &KnownFormat::id);
    if (found == std::end(kFormats)) throw std::invalid_argument("decoder.cpp lacks the format " + std::to_string(id));
    return *found;
}

}  // namespace tw::test
