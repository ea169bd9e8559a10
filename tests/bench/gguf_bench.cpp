// The time and memory that it takes to open large models, and to refuse the worst ones.
#include <algorithm>
#include <chrono>
#include <cstdio>

#include "gguf_large_models.hpp"
#include "support/handle.hpp"
#include "support/query.hpp"

namespace {

using namespace tw::test;
using Gguf = Handle<tw_gguf, tw_gguf_destroy>;

/// Prints the least time of a few trials, and the most memory.
template <class Work>
void report(const std::string& what, const Work& work) {
    constexpr int kTrials = 3;
    std::chrono::duration<double, std::milli> least = std::chrono::hours(1);
    int64_t most = 0;
    const auto timed = [&] {
        const auto start = std::chrono::steady_clock::now();
        work();
        least = std::min<decltype(least)>(least, std::chrono::steady_clock::now() - start);
    };
    for (int trial = 0; trial < kTrials; ++trial) most = std::max(most, peak_growth_bytes(timed));
    std::printf("%-44s %8.1f ms %6.1f MB\n", what.c_str(), least.count(), static_cast<double>(most) / 1e6);
}

void read_everything(const std::string& path) {
    Gguf gguf;
    assert_ok(tw_gguf_open(path.c_str(), gguf.out()));
    for (int64_t entry = 0; entry < query(tw_gguf_get, gguf, TW_GGUF_ENTRIES); ++entry) {
        const int64_t count = query(tw_gguf_entry_get, gguf, entry, TW_GGUF_ENTRY_COUNT);
        for (int64_t i = 0; i < count; ++i) query<const char*>(tw_gguf_entry_text, gguf, entry, i);
    }
    for (int64_t tensor = 0; tensor < query(tw_gguf_get, gguf, TW_GGUF_TENSORS); ++tensor) {
        query(tw_gguf_tensor_find, gguf, query<const char*>(tw_gguf_tensor_name, gguf, tensor));
    }
}

void report_refusal(const std::string& what, const std::string& path) {
    report(what, [&] { assert_fails(tw_gguf_open(path.c_str(), Gguf().out()), TW_ERR_BAD_FILE, "tensor"); });
}

}  // namespace

int main() {
    TemporaryFolder folder;
    for (const int64_t scale : {1, 10}) {
        const std::string path = write_scaled_model(folder, scale);
        const std::string model = std::to_string(scale) + " times a real model: ";
        report(model + "open", [&] { assert_ok(tw_gguf_open(path.c_str(), Gguf().out())); });
        report(model + "read everything", [&] { read_everything(path); });
    }
    report_refusal("refuse one at every limit", write_model_at_every_limit(folder));
    report_refusal("refuse one of the most parts", write_parts(folder, tw::gguf::kMaxParts));
}
