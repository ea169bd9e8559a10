/**
 * @file
 * The whole C API of tilewright. base.h states the conventions that every call follows.
 */
#ifndef TILEWRIGHT_TILEWRIGHT_H
#define TILEWRIGHT_TILEWRIGHT_H

#include "tilewright/base.h"
#include "tilewright/buffer.h"
#include "tilewright/context.h"
#include "tilewright/executor.h"
#include "tilewright/format.h"
#include "tilewright/geometry.h"
#include "tilewright/gguf.h"
#include "tilewright/operations.h"
#include "tilewright/packing.h"
#include "tilewright/partitioner.h"
#include "tilewright/plan.h"
#include "tilewright/q4k.h"
#include "tilewright/scale_distribution.h"
#include "tilewright/tensor_core.h"
#include "tilewright/tiling.h"
#include "tilewright/workgroup.h"

#endif
