/**
 * @file
 * Reads GGUF model files, versions 2 and 3, whole or split. The files are mapped, so opening reads no weights.
 *
 * Tensors and metadata entries are numbered from 0 in the order of the files. Names and texts are the file's own
 * bytes: GGUF asks for UTF-8, but a file may break that rule, so escape them before showing them.
 */
#ifndef TILEWRIGHT_GGUF_H
#define TILEWRIGHT_GGUF_H

#include "tilewright/base.h"
#include "tilewright/executor.h"

#ifdef __cplusplus
extern "C" {
#endif

/** An open model. Any number of threads may share it. */
typedef struct tw_gguf tw_gguf;

/** Keys of tw_gguf_get(). */
enum tw_gguf_key {
    TW_GGUF_VERSION = 0,
    TW_GGUF_PARTS = 1,     /**< How many files the model is split into; 1 if it is whole. */
    TW_GGUF_TENSORS = 2,   /**< How many tensors all parts hold. */
    TW_GGUF_ENTRIES = 3,   /**< How many metadata entries the first part holds. */
    TW_GGUF_ALIGNMENT = 4, /**< The alignment of the first part's tensors, in bytes. */
    TW_GGUF_FILE_BYTES = 5 /**< The size of all parts together. */
};

/** Keys of tw_gguf_tensor_get(). A tensor is MATRICES matrices, one after another, each of N rows of K weights. */
enum tw_gguf_tensor_key {
    TW_GGUF_TENSOR_FORMAT = 0,   /**< Its type id: a tw_format, unless the file is newer than this library. */
    TW_GGUF_TENSOR_RANK = 1,     /**< How many sizes the file lists, from 0 to 4. */
    TW_GGUF_TENSOR_K = 2,        /**< The first size, which is the contiguous one. */
    TW_GGUF_TENSOR_N = 3,        /**< The second size. */
    TW_GGUF_TENSOR_MATRICES = 4, /**< The product of the other sizes: the experts of a mixture, else 1. */
    TW_GGUF_TENSOR_BYTES = 5,    /**< The size of its data. Fails with TW_ERR_UNSUPPORTED if its type is unknown. */
    TW_GGUF_TENSOR_PART = 6,     /**< The file that holds it, from 0. */
    TW_GGUF_TENSOR_OFFSET = 7    /**< Where its data starts, in bytes from the start of that file. */
};

/** Types of metadata values, numbered as in GGUF. */
enum tw_gguf_type {
    TW_GGUF_U8 = 0,
    TW_GGUF_I8 = 1,
    TW_GGUF_U16 = 2,
    TW_GGUF_I16 = 3,
    TW_GGUF_U32 = 4,
    TW_GGUF_I32 = 5,
    TW_GGUF_F32 = 6,
    TW_GGUF_BOOL = 7,
    TW_GGUF_STRING = 8,
    TW_GGUF_ARRAY = 9,
    TW_GGUF_U64 = 10,
    TW_GGUF_I64 = 11,
    TW_GGUF_F64 = 12
};

/** Keys of tw_gguf_entry_get(). A single value reads like an array of one element. */
enum tw_gguf_entry_key {
    TW_GGUF_ENTRY_TYPE = 0,    /**< The tw_gguf_type of its elements. Those of type TW_GGUF_ARRAY cannot be read. */
    TW_GGUF_ENTRY_COUNT = 1,   /**< How many elements it has. */
    TW_GGUF_ENTRY_IS_ARRAY = 2 /**< 1 if the file stores an array, else 0. */
};

/**
 * Opens a model and checks that every tensor lies within its file. Opening any part of a split model opens them all.
 * A tensor of an unknown type does not stop it. No program may shorten the files while they are open.
 *
 * @retval TW_ERR_IO           A file is missing, is not a regular file, or cannot be read.
 * @retval TW_ERR_BAD_FILE     A file is not GGUF, is cut short, or is malformed.
 * @retval TW_ERR_UNSUPPORTED  A file is big-endian, or of another version.
 * @retval TW_ERR_OVERFLOW     A count or a length passes one of the limits in docs/gguf.md.
 */
TW_API tw_status tw_gguf_open(const char* path, tw_gguf** out);

/** Releases the handle. The pointers that it gave out become invalid. */
TW_API void tw_gguf_destroy(tw_gguf* gguf);

/** Reads the number that a tw_gguf_key names. */
TW_API tw_status tw_gguf_get(const tw_gguf* gguf, int32_t key, int64_t* out);

/**
 * The index of the tensor with a name.
 *
 * @retval TW_ERR_NOT_FOUND  There is none.
 */
TW_API tw_status tw_gguf_tensor_find(const tw_gguf* gguf, const char* name, int64_t* out);

/** A tensor's name. */
TW_API tw_status tw_gguf_tensor_name(const tw_gguf* gguf, int64_t tensor, const char** out);

/** Reads the number that a tw_gguf_tensor_key names. */
TW_API tw_status tw_gguf_tensor_get(const tw_gguf* gguf, int64_t tensor, int32_t key, int64_t* out);

/** A tensor's size along an axis from 0 to 3. Axis 0 is the contiguous one; axes from its rank up have size 1. */
TW_API tw_status tw_gguf_tensor_size(const tw_gguf* gguf, int64_t tensor, int32_t axis, int64_t* out);

/**
 * A tensor's bytes in the mapped file, as tw_executor_create() and tw_dequantize() take them. They are read-only, and
 * live as long as the handle.
 *
 * @retval TW_ERR_UNSUPPORTED  Its type is unknown, and so its size is too.
 */
TW_API tw_status tw_gguf_tensor_data(const tw_gguf* gguf, int64_t tensor, const void** out, size_t* out_bytes);

/**
 * tw_executor_create() for one matrix of a tensor. With TW_EXECUTOR_BORROW the executor keeps the files mapped, so it
 * may outlive this handle.
 *
 * @param matrix  Below TW_GGUF_TENSOR_MATRICES: the expert, or 0 for a plain matrix.
 */
TW_API tw_status tw_gguf_create_executor(const tw_gguf* gguf, int64_t tensor, int64_t matrix, tw_context* context,
                                         uint32_t flags, tw_executor** out);

/** Like tw_gguf_create_executor(), for all the matrices of a tensor as one stack of experts. */
TW_API tw_status tw_gguf_create_experts(const tw_gguf* gguf, int64_t tensor, tw_context* context, uint32_t flags,
                                        tw_executor** out);

/** Like tw_gguf_create_executor(), for the part of a matrix that tw_executor_create_shard() would take. */
TW_API tw_status tw_gguf_create_shard(const tw_gguf* gguf, int64_t tensor, int64_t matrix, tw_context* context,
                                      uint32_t flags, int64_t first_row, int64_t rows, int64_t first_column,
                                      int64_t columns, tw_executor** out);

/**
 * The index of the metadata entry with a name, such as "general.architecture".
 *
 * @retval TW_ERR_NOT_FOUND  There is none.
 */
TW_API tw_status tw_gguf_entry_find(const tw_gguf* gguf, const char* name, int64_t* out);

/** A metadata entry's name. */
TW_API tw_status tw_gguf_entry_name(const tw_gguf* gguf, int64_t entry, const char** out);

/** Reads the number that a tw_gguf_entry_key names. */
TW_API tw_status tw_gguf_entry_get(const tw_gguf* gguf, int64_t entry, int32_t key, int64_t* out);

/**
 * An element of any integer type, or a bool as 0 or 1.
 *
 * @retval TW_ERR_INVALID_ARGUMENT  The entry has another type, or no such element. So it is with the calls below.
 * @retval TW_ERR_OVERFLOW          The element is a u64 above INT64_MAX; tw_gguf_entry_data() can read it.
 */
TW_API tw_status tw_gguf_entry_integer(const tw_gguf* gguf, int64_t entry, int64_t element, int64_t* out);

/** An element of any floating-point or integer type. */
TW_API tw_status tw_gguf_entry_real(const tw_gguf* gguf, int64_t entry, int64_t element, double* out);

/** An element that is a string. The first call for an entry copies its strings, to end each with a zero byte. */
TW_API tw_status tw_gguf_entry_text(const tw_gguf* gguf, int64_t entry, int64_t element, const char** out);

/** An element's bytes, at any alignment: a little-endian number, or all of a string even if it holds zero bytes. */
TW_API tw_status tw_gguf_entry_data(const tw_gguf* gguf, int64_t entry, int64_t element, const void** out,
                                    size_t* out_bytes);

#ifdef __cplusplus
}
#endif
#endif
