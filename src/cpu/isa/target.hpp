// Compiles a stretch of one file for an instruction set that the rest of the library must not assume.
//
// Flags on the whole file would not do: the linker keeps one copy of each inline function, and might pick the copy
// with the new instructions for everyone. So all that is shared is included here, ahead of the stretch, and all that
// is inside it is a template over a vector layer that is private to its file.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>
#include <type_traits>
#include <utility>

#include "base/arithmetic.hpp"
#include "base/half.hpp"
#include "base/portability.hpp"
#include "cpu/kernel.hpp"
#include "formats/codebook.hpp"
#include "formats/k_quants.hpp"
#include "layout/packing.hpp"
#include "tilewright/format.h"

#define TW_PRAGMA(words) _Pragma(#words)

#if defined(__clang__)
#define TW_BEGIN_TARGET(features) \
    TW_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define TW_END_TARGET TW_PRAGMA(clang attribute pop)
#else
#define TW_BEGIN_TARGET(features) TW_PRAGMA(GCC push_options) TW_PRAGMA(GCC target(features))
#define TW_END_TARGET TW_PRAGMA(GCC pop_options)
#endif

/// The GNU assembler takes dot products only from Armv8.2 on, and GCC refuses a level below that of -march.
#if defined(__clang__) || defined(__ARM_FEATURE_QRDMX)
#define TW_ARM_LEVEL
#else
#define TW_ARM_LEVEL "arch=armv8.2-a"
#endif

/// For loops over a register tile: the arrays stay in registers only if every index is a constant.
#define TW_UNROLL TW_PRAGMA(GCC unroll 32)
#define TW_KEEP_LOOP TW_PRAGMA(GCC unroll 1)
