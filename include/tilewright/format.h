/**
 * @file
 * The weight formats of GGUF: their names and sizes, and conversion from and to floats.
 *
 * A format stores weights in blocks of a fixed size, packed without padding. A row is a whole number of blocks.
 * Any number of threads may call these functions at once; each runs on its caller's thread alone.
 */
#ifndef TILEWRIGHT_FORMAT_H
#define TILEWRIGHT_FORMAT_H

#include "tilewright/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The type ids of GGUF. Every one has a name and a size; tw_format_get() says which can be converted. */
enum tw_format {
    TW_FORMAT_F32 = 0,
    TW_FORMAT_F16 = 1,
    TW_FORMAT_Q4_0 = 2,
    TW_FORMAT_Q4_1 = 3,
    TW_FORMAT_Q5_0 = 6,
    TW_FORMAT_Q5_1 = 7,
    TW_FORMAT_Q8_0 = 8,
    TW_FORMAT_Q8_1 = 9,
    TW_FORMAT_Q2_K = 10,
    TW_FORMAT_Q3_K = 11,
    TW_FORMAT_Q4_K = 12,
    TW_FORMAT_Q5_K = 13,
    TW_FORMAT_Q6_K = 14,
    TW_FORMAT_Q8_K = 15,
    TW_FORMAT_IQ2_XXS = 16,
    TW_FORMAT_IQ2_XS = 17,
    TW_FORMAT_IQ3_XXS = 18,
    TW_FORMAT_IQ1_S = 19,
    TW_FORMAT_IQ4_NL = 20,
    TW_FORMAT_IQ3_S = 21,
    TW_FORMAT_IQ2_S = 22,
    TW_FORMAT_IQ4_XS = 23,
    TW_FORMAT_I8 = 24,
    TW_FORMAT_I16 = 25,
    TW_FORMAT_I32 = 26,
    TW_FORMAT_I64 = 27,
    TW_FORMAT_F64 = 28,
    TW_FORMAT_IQ1_M = 29,
    TW_FORMAT_BF16 = 30,
    TW_FORMAT_TQ1_0 = 34,
    TW_FORMAT_TQ2_0 = 35,
    TW_FORMAT_MXFP4 = 39,
    TW_FORMAT_NVFP4 = 40,
    TW_FORMAT_Q1_0 = 41,
    TW_FORMAT_Q2_0 = 42
};

/** Keys of tw_format_get(). */
enum tw_format_key {
    TW_FORMAT_BLOCK_WEIGHTS = 0,  /**< Weights in a block; 1 for a plain type such as F32. */
    TW_FORMAT_BLOCK_BYTES = 1,    /**< Bytes in a block. */
    TW_FORMAT_CAN_DEQUANTIZE = 2, /**< 1 if tw_dequantize() takes the format, else 0. */
    TW_FORMAT_CAN_QUANTIZE = 3    /**< 1 if tw_quantize() takes the format, else 0. */
};

/** How many formats this library knows. */
TW_API int32_t tw_format_count(void);

/** The tw_format at an index below tw_format_count(), in order of id. */
TW_API tw_status tw_format_at(int32_t index, int32_t* out);

/**
 * The name of a format, such as "Q4_K". It lives as long as the library.
 *
 * @retval TW_ERR_UNSUPPORTED  The id is unknown, or GGUF has retired it. So it is with every call that takes a format.
 */
TW_API tw_status tw_format_name(int32_t format, const char** out);

/**
 * The tw_format with a name, in either case.
 *
 * @retval TW_ERR_NOT_FOUND  No format has the name.
 */
TW_API tw_status tw_format_find(const char* name, int32_t* out);

/** Reads the number that a tw_format_key names. */
TW_API tw_status tw_format_get(int32_t format, int32_t key, int64_t* out);

/**
 * The bytes that n rows of k weights take.
 *
 * @retval TW_ERR_QUANT_ALIGNMENT  k is not a whole number of blocks.
 * @retval TW_ERR_OVERFLOW         The size does not fit 64 bits.
 */
TW_API tw_status tw_format_bytes(int32_t format, int64_t n, int64_t k, int64_t* out);

/**
 * Decodes blocks to floats, with the same bits as ggml.
 *
 * @param blocks, blocks_bytes  Whole blocks, at any alignment. All of them are decoded.
 * @param out, out_count        Room for all their weights, apart from the blocks.
 * @retval TW_ERR_QUANT_ALIGNMENT  blocks_bytes is not a whole number of blocks.
 * @retval TW_ERR_UNSUPPORTED      The format has no decoder.
 */
TW_API tw_status tw_dequantize(int32_t format, const void* blocks, size_t blocks_bytes, float* out, size_t out_count);

/**
 * Encodes floats as blocks, with as little squared error as it can find. Blocks are independent of each other, so
 * threads may share out a matrix and get the same bytes.
 *
 * @param format                TW_FORMAT_Q4_K; or TW_FORMAT_Q8_0 or TW_FORMAT_Q8_K, with the same bytes as ggml.
 * @param values, values_count  A whole number of blocks of weights. All of them are encoded.
 * @param blocks, blocks_bytes  Room for tw_format_bytes(format, 1, values_count), apart from the values.
 * @retval TW_ERR_INVALID_ARGUMENT  A value is not finite, or is beyond the format's range; the message gives its index.
 * @retval TW_ERR_QUANT_ALIGNMENT   values_count is not a whole number of blocks.
 * @retval TW_ERR_UNSUPPORTED       The format has no quantiser.
 */
TW_API tw_status tw_quantize(int32_t format, const float* values, size_t values_count, void* blocks,
                             size_t blocks_bytes);

#ifdef __cplusplus
}
#endif
#endif
