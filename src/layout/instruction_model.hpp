// Runs a tensor-core instruction in software, on the fragments of all its lanes. Host only.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "base/error.hpp"
#include "layout/tensor_core.hpp"

namespace tw {

/// One operand's map over all its lanes. Element e of a lane is value lane * elements + e; an operand in shared memory
/// has no lanes, and its values are the row-major matrix itself.
class OperandModel {
public:
    OperandModel(const TensorCoreShape& shape, Operand operand)
        : map_(fragment_map(shape, operand)), name_(operand_name(operand)) {}

    [[nodiscard]] const FragmentMap& map() const { return map_; }
    [[nodiscard]] int cells() const { return map_.row.extent * map_.column.extent; }
    [[nodiscard]] int values() const { return map_.elements == 0 ? cells() : map_.lanes * map_.elements; }

    /// The place in the row-major matrix that a value belongs to.
    [[nodiscard]] int cell(int value) const {
        if (map_.elements == 0) return value;
        const int lane = value / map_.elements;
        const int element = value % map_.elements;
        return map_.row(lane, element) * map_.column.extent + map_.column(lane, element);
    }

    template <class T>
    void scatter(std::span<const T> matrix, std::span<T> fragments) const {
        for (int value = 0; value < values(); ++value) fragments[value] = matrix[cell(value)];
    }

    /// Throws if copies differ, because the hardware's result would then be undefined.
    template <class T>
    [[nodiscard]] std::vector<T> gather(std::span<const T> fragments) const {
        constexpr int kUnseen = -1;
        std::vector<T> matrix(cells());
        std::vector<int> source(cells(), kUnseen);
        for (int value = 0; value < values(); ++value) {
            const int place = cell(value);
            if (source[place] != kUnseen && !is_copy(matrix[place], fragments[value])) {
                fail(TW_ERR_INVALID_ARGUMENT, "lanes ", source[place] / map_.elements, " and ", value / map_.elements,
                     " must hold the same ", name_, "[", place / map_.column.extent, "][", place % map_.column.extent,
                     "], but differ");
            }
            source[place] = value;
            matrix[place] = fragments[value];
        }
        return matrix;
    }

private:
    /// A NaN is a copy of a NaN.
    template <class T>
    static bool is_copy(T a, T b) {
        return a == b || (std::isnan(a) && std::isnan(b));
    }

    FragmentMap map_;
    const char* name_;
};

class InstructionModel {
public:
    explicit InstructionModel(const TensorCoreShape& shape)
        : operands_{{shape, Operand::kA}, {shape, Operand::kB}, {shape, Operand::kC}} {}

    [[nodiscard]] const OperandModel& of(Operand operand) const { return operands_[static_cast<int>(operand)]; }

    /// c += a * b, summed in the order of k and in c's type. Each span has its operand's values(), and they may
    /// overlap.
    template <class Input, class Sum>
    void execute(std::span<const Input> a, std::span<const Input> b, std::span<Sum> c) const {
        const std::vector<Input> left = of(Operand::kA).gather(a);
        const std::vector<Input> right = of(Operand::kB).gather(b);
        const OperandModel& output = of(Operand::kC);
        const int n = output.map().column.extent;
        const int k = of(Operand::kA).map().column.extent;
        for (int value = 0; value < output.values(); ++value) {
            const int cell = output.cell(value);
            for (int i = 0; i < k; ++i) {
                c[value] += static_cast<Sum>(left[cell / n * k + i]) * static_cast<Sum>(right[i * n + cell % n]);
            }
        }
    }

private:
    OperandModel operands_[3];
};

}  // namespace tw
