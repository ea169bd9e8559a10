// ggml, or its fork in ik_llama.cpp, loaded from a folder of shared libraries that the user has built.
#pragma once

#include <memory>
#include <string>

#include "bench/contender.hpp"

namespace tw::bench {

enum class GgmlLayout {
    kInPlace,
    kCpuRepack,  ///< ggml's CPU_REPACK buffer, which llama.cpp uses by default.
    kIkRepack,   ///< ik_llama.cpp's interleaved rows, such as Q4_K_R4.
};

std::unique_ptr<Contender> make_ggml_contender(const std::string& folder, GgmlLayout layout, const Matrix& matrix);

}  // namespace tw::bench
