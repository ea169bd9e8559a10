// What stands behind tw_tensor_core.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "layout/instruction_model.hpp"
#include "layout/tensor_core.hpp"
#include "tilewright/tensor_core.h"

struct tw_tensor_core {
    /// `checked` has passed tw::validate().
    tw_tensor_core(std::string name, const tw::TensorCoreShape& checked, tw_element input, tw_element output);

    tw::TensorCoreShape shape;
    tw::InstructionModel model;
    tw_element input_type;
    tw_element output_type;
    bool pack_a = false;
    int64_t grid_rows = 1;
    int64_t grid_columns = 1;
    std::array<std::string, TW_TENSOR_CORE_BITS_C + 1> texts;  ///< By tw_tensor_core_text_key.
};

namespace tw::api {

/// Each throws unless the number is one of its enumeration.
tw_element checked_element(int32_t element);
Operand checked_operand(int32_t operand);

}  // namespace tw::api
