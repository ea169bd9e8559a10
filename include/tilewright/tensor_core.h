/**
 * @file
 * Tensor-core descriptors: the shape of an instruction C[m,n] += A[m,k] * B[k,n], which element each lane holds, and
 * a software model that runs the instruction without the hardware.
 *
 * Every axis is one bit of a row, a column or a depth. `opts` names the bits of n and m: each entry claims the lowest
 * free bit of its dimension (digit 0 is n, 1 is m) for the lane (l) or for the element index (u). The j-th l entry is
 * axis lj, the j-th u entry is axis uj, and rj is bit j of k. A swizzle is three lists of axes, "local; upcast;
 * reduce": the lane's bits are the local ones, and the element index's are the last of reduce followed by upcast.
 */
#ifndef TILEWRIGHT_TENSOR_CORE_H
#define TILEWRIGHT_TENSOR_CORE_H

#include "tilewright/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** One instruction. Immutable, so any number of threads may share it. */
typedef struct tw_tensor_core tw_tensor_core;

/** Element types of an instruction. The first three equal those of tw_type. */
enum tw_element {
    TW_ELEMENT_F32 = 0,
    TW_ELEMENT_F16 = 1,
    TW_ELEMENT_BF16 = 2,
    TW_ELEMENT_F64 = 3,
    TW_ELEMENT_TF32 = 4,
    TW_ELEMENT_E4M3 = 5, /**< The OCP encoding of fp8. */
    TW_ELEMENT_E5M2 = 6,
    TW_ELEMENT_E4M3_FNUZ = 7, /**< CDNA3's encoding of fp8, with another bias and no negative zero. */
    TW_ELEMENT_E5M2_FNUZ = 8,
    TW_ELEMENT_I8 = 9,
    TW_ELEMENT_I16 = 10,
    TW_ELEMENT_I32 = 11
};

/** The three matrices. A is m by k, B is k by n, and C is m by n. */
enum tw_operand { TW_OPERAND_A = 0, TW_OPERAND_B = 1, TW_OPERAND_C = 2 };

/** Flags for an architecture's list; combine them with `|`. */
enum tw_tensor_core_flag {
    /** Include the instructions that round f32 to tf32. */
    TW_TENSOR_CORE_ALLOW_TF32 = 1,
    /** Leave out the units that morok's lists lack. They come last, so the others keep their indices. */
    TW_TENSOR_CORE_MOROK_ONLY = 2
};

/** Keys of tw_tensor_core_get(). */
enum tw_tensor_core_key {
    TW_TENSOR_CORE_M = 0,
    TW_TENSOR_CORE_N = 1,
    TW_TENSOR_CORE_K = 2,
    TW_TENSOR_CORE_THREADS = 3,     /**< Lanes that execute the instruction together. */
    TW_TENSOR_CORE_INPUT_TYPE = 4,  /**< The tw_element of A and B. */
    TW_TENSOR_CORE_OUTPUT_TYPE = 5, /**< The tw_element of C. */
    TW_TENSOR_CORE_PACK_A = 6,      /**< 1 if A is copied to a [k][m] scratch before the loop over k, else 0. */
    TW_TENSOR_CORE_GRID_ROWS = 7,   /**< Output tiles issued for each step along k. */
    TW_TENSOR_CORE_GRID_COLUMNS = 8,
    TW_TENSOR_CORE_REDUCE_AXES = 9, /**< Bits of k. The axes are r0, r1, ..., and each has size 2. */
    TW_TENSOR_CORE_AXES = 10        /**< Entries of `opts`, plus the reduce axes. */
};

/** Keys of tw_tensor_core_text(). */
enum tw_tensor_core_text_key {
    TW_TENSOR_CORE_NAME = 0,      /**< Such as "mma.m16n8k16". */
    TW_TENSOR_CORE_OPTS = 1,      /**< Such as "u0 l0 l0 l1 l1 l1 u1". */
    TW_TENSOR_CORE_SWIZZLE_A = 2, /**< Such as "r1 r2 l2 l3 l4; u1 r3; l0 l1 u0 r0". */
    TW_TENSOR_CORE_SWIZZLE_B = 3,
    TW_TENSOR_CORE_BITS_A = 4, /**< "lane bits; element bits", lowest first: "k1 k2 m0 m1 m2; k0 m3 k3". */
    TW_TENSOR_CORE_BITS_B = 5,
    TW_TENSOR_CORE_BITS_C = 6
};

/** Keys of tw_fragment_get(). */
enum tw_fragment_key {
    TW_FRAGMENT_ROWS = 0,
    TW_FRAGMENT_COLUMNS = 1,
    TW_FRAGMENT_ELEMENTS = 2,   /**< In each lane; 0 for a B that is read from shared memory. */
    TW_FRAGMENT_COPIES = 3,     /**< How many times the lanes hold each element of the matrix. */
    TW_FRAGMENT_VALUES = 4,     /**< The length of the model's array: threads * elements, or k * n for such a B. */
    TW_FRAGMENT_UPCAST_AXES = 5 /**< Bits of the element index. */
};

/** The name of a tw_element, such as "bf16". It lives as long as the library. */
TW_API tw_status tw_element_name(int32_t element, const char** out);

/**
 * The tw_element with a name.
 *
 * @retval TW_ERR_NOT_FOUND  None has it; the message lists those that exist.
 */
TW_API tw_status tw_element_find(const char* name, int32_t* out);

/** How many architectures have a list. */
TW_API int32_t tw_architecture_count(void);

/** The name of the architecture at an index, such as "sm80" or "cdna3". It lives as long as the library. */
TW_API tw_status tw_architecture_name(int32_t index, const char** out);

/**
 * The length of an architecture's list.
 *
 * @param architecture  Its name, or a compiler's target such as "sm_86" or "gfx942".
 * @param flags         tw_tensor_core_flag values.
 * @retval TW_ERR_NOT_FOUND  No architecture has the name; the message lists those that exist.
 */
TW_API tw_status tw_tensor_core_count(const char* architecture, uint32_t flags, int64_t* out);

/** Makes the descriptor at an index of an architecture's list. */
TW_API tw_status tw_tensor_core_at(const char* architecture, uint32_t flags, int64_t index, tw_tensor_core** out);

/**
 * Makes the first descriptor in an architecture's list with the given tw_element types. Asking for tf32 allows it;
 * asking for f32 gives tf32 only with TW_TENSOR_CORE_ALLOW_TF32.
 *
 * @retval TW_ERR_UNSUPPORTED  There is none; the message lists the types that the architecture has.
 */
TW_API tw_status tw_tensor_core_select(const char* architecture, uint32_t flags, int32_t input_type,
                                       int32_t output_type, tw_tensor_core** out);

/**
 * Makes sm90's wgmma m64nNkK, with A in registers and B in shared memory. sm90's list has it with n = 256.
 *
 * @param n  A multiple of 8 up to 256. With int8 inputs, a multiple of 16 once past 32.
 * @retval TW_ERR_UNSUPPORTED  The instruction lacks that n or those types.
 */
TW_API tw_status tw_tensor_core_create_wgmma(int64_t n, int32_t input_type, int32_t output_type, tw_tensor_core** out);

/**
 * Makes a caller's own descriptor, if it is well formed: `opts` accounts for m, n, the threads and C's elements; each
 * swizzle names every axis once, in lists as long as the l, u and r counts; and the lanes hold all of A and B.
 *
 * @param m, n, k     Powers of two up to 256. With B in shared memory, n may cut C's element index short.
 * @param threads     Up to 1024.
 * @param b_elements  0 for a B that is read from shared memory; `swizzle_b` is then "".
 * @param pack_a, grid_rows, grid_columns  Carried for a code generator: 0 or 1, and two counts of at least 1.
 * @retval TW_ERR_INVALID_ARGUMENT  It is not; the message names the rule.
 */
TW_API tw_status tw_tensor_core_create(const char* name, int64_t m, int64_t n, int64_t k, int64_t threads,
                                       int64_t a_elements, int64_t b_elements, int64_t c_elements, int32_t input_type,
                                       int32_t output_type, const char* opts, const char* swizzle_a,
                                       const char* swizzle_b, int32_t pack_a, int64_t grid_rows, int64_t grid_columns,
                                       tw_tensor_core** out);

/** Releases the descriptor. */
TW_API void tw_tensor_core_destroy(tw_tensor_core* core);

/** Reads the number that a tw_tensor_core_key names. */
TW_API tw_status tw_tensor_core_get(const tw_tensor_core* core, int32_t key, int64_t* out);

/** Reads the text that a tw_tensor_core_text_key names. */
TW_API tw_status tw_tensor_core_text(const tw_tensor_core* core, int32_t key, const char** out);

/** Reads the number that a tw_fragment_key names, for a tw_operand. */
TW_API tw_status tw_fragment_get(const tw_tensor_core* core, int32_t operand, int32_t key, int64_t* out);

/**
 * An operand's swizzle as a permutation of the list "opts, then r0, r1, ...". C's is the identity.
 *
 * @param positions, positions_count  Room for TW_TENSOR_CORE_AXES.
 * @retval TW_ERR_UNSUPPORTED  The operand is read from shared memory. So it is with the next three calls.
 */
TW_API tw_status tw_fragment_permutation(const tw_tensor_core* core, int32_t operand, int32_t* positions,
                                         size_t positions_count);

/**
 * The places in that list which make up an operand's element index once it is permuted, most significant first.
 *
 * @param positions, positions_count  Room for TW_FRAGMENT_UPCAST_AXES.
 */
TW_API tw_status tw_fragment_upcast_axes(const tw_tensor_core* core, int32_t operand, int32_t* positions,
                                         size_t positions_count);

/** The row of an operand that an element of a lane holds. Narrow elements fill a register from its low end. */
TW_API tw_status tw_fragment_row(const tw_tensor_core* core, int32_t operand, int64_t lane, int64_t element,
                                 int64_t* out);

/** Its column. */
TW_API tw_status tw_fragment_column(const tw_tensor_core* core, int32_t operand, int64_t lane, int64_t element,
                                    int64_t* out);

/**
 * Deals a dense row-major matrix out to the lanes.
 *
 * @param fragments, fragments_count  Room for TW_FRAGMENT_VALUES. Element e of a lane is at lane * elements + e. A B
 *                                    in shared memory stays dense and row-major.
 */
TW_API tw_status tw_fragment_scatter(const tw_tensor_core* core, int32_t operand, const double* matrix,
                                     size_t matrix_count, double* fragments, size_t fragments_count);

/**
 * The inverse of tw_fragment_scatter().
 *
 * @retval TW_ERR_INVALID_ARGUMENT  Lanes that must hold copies differ; the message names them.
 */
TW_API tw_status tw_fragment_gather(const tw_tensor_core* core, int32_t operand, const double* fragments,
                                    size_t fragments_count, double* matrix, size_t matrix_count);

/**
 * The software model: does C += A * B on all lanes' fragments, laid out as by tw_fragment_scatter(). It models where
 * values sit, and works in double whatever the types, so small integers give the hardware's exact result.
 *
 * @retval TW_ERR_INVALID_ARGUMENT  Lanes that must hold copies differ; the message names them.
 */
TW_API tw_status tw_tensor_core_execute(const tw_tensor_core* core, const double* a, size_t a_count, const double* b,
                                        size_t b_count, double* c, size_t c_count);

#ifdef __cplusplus
}
#endif
#endif
