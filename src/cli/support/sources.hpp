// Where matrices and biases come from: a model, a .npy file, or chance.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/support/layer.hpp"

namespace tw::cli {

/// Shared, since each of its matrices keeps it open.
using Model = std::shared_ptr<const tw_gguf>;

Model open_model(const std::string& path);

/// A tensor of more than two dimensions is a stack, unless `expert` picks one of its matrices.
Matrix tensor_matrix(const Model& model, int64_t tensor, std::optional<int64_t> expert = std::nullopt);

/// A matrix that the device runs. Q4_K comes first, or many models would give a table of positions in F32.
int64_t first_runnable(const Model& model, tw_context* context);

/// How many experts the model's metadata gives each token, if it says.
std::optional<int64_t> experts_used(const Model& model);

/// All of a tensor, decoded.
std::vector<float> tensor_floats(const Model& model, const std::string& name);

/// Quantises [n, k] or [experts, n, k] floats.
Matrix npy_matrix(const std::string& path, int32_t format);

/// For a layer that has only its formats and shapes.
Layer with_random_weights(Layer layer, uint64_t seed = 0);

}  // namespace tw::cli
