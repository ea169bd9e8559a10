// Sequences of calls to any function of the C API, with arguments drawn by their types: handles that earlier calls
// made, NULL, numbers at every edge, and buffers that are short, unaligned or shared. A failed call must change
// nothing.
#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <list>
#include <map>
#include <typeindex>

#include "fuzz/signature.hpp"
#include "fuzz/target.hpp"
#include "support/gguf_builder.hpp"
#include "support/query.hpp"
#include "tilewright/tilewright.h"

namespace tw::fuzz {
namespace {

using tw::test::query;
using Handles = std::map<std::type_index, std::vector<void*>>;

constexpr size_t kMostCalls = 32;
constexpr size_t kMostBufferBytes = 1 << 15;

const std::vector<Function>& functions() {
#define FUNCTION(name) describe<name>(#name),
    static const std::vector<Function> all{
#include "api_functions.inc"
    };
#undef FUNCTION
    return all;
}

/// These take their time, threads or memory by design.
bool is_affordable(std::string_view name, const std::vector<Argument>& arguments) {
    if (name == "tw_context_create") return static_cast<int32_t>(arguments[1].integer) <= 4;
    if (name == "tw_buffer_create") return arguments[1].integer <= static_cast<int64_t>(kMostBufferBytes);
    return name != "tw_context_measure" && name != "tw_plan_tune";
}

const std::string& model_path() {
    static test::TemporaryFolder folder;
    static const std::string path = folder.write(
        "m.gguf", test::GgufBuilder()
                      .entry("name", TW_GGUF_STRING, test::gguf_string("m"))
                      .entry("count", TW_GGUF_I32, test::little_endian(-7))
                      .tensor("w", {512, 3, 2}, TW_FORMAT_Q4_K, std::string(12 * TW_Q4K_SUPERBLOCK_BYTES, '\x21'))
                      .tensor("bias", {3}, TW_FORMAT_F32, std::string(12, '\x3C'))
                      .bytes());
    return path;
}

/// Immutable handles that every input starts with, so that one call can go deep. None is ever destroyed.
const Handles& standing_handles() {
    static const Handles& handles = *[] {
        auto* made = new Handles;
        const auto keep = [&]<class T>(T* handle) {
            (*made)[typeid(T*)].push_back(handle);
            return handle;
        };
        auto* context = keep(query<tw_context*>(tw_context_create, "cpu", 3));
        auto* gguf = keep(query<tw_gguf*>(tw_gguf_open, model_path().c_str()));
        for (auto* executor : {query<tw_executor*>(tw_gguf_create_experts, gguf, 0, context, 0),
                               query<tw_executor*>(tw_gguf_create_executor, gguf, 0, 1, context, 0)}) {
            keep(query<tw_partitioner*>(tw_plan_partitioner,
                                        keep(query<tw_plan*>(tw_plan_create, keep(executor), 2, nullptr))));
        }
        keep(query<tw_tiling*>(tw_tiling_create_preset, "cpu_avx2_q4k_matvec"));
        keep(query<tw_geometry*>(tw_geometry_create, 4, 32, 256, 0));
        keep(query<tw_tensor_core*>(tw_tensor_core_at, "sm80", 0, 0));
        return made;
    }();
    return handles;
}

/// Memory that a call may write, and what it held before.
struct Output {
    std::string_view memory;
    std::string before;
};

class Session {
public:
    explicit Session(std::string_view input) : input_(input) {}
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    ~Session() {
        for (const Function& function : functions()) {
            if (!function.destroys) continue;
            for (void* handle : owned_[*function.parameters[0].handle]) function.call({{.pointer = handle}});
        }
    }

    void run() {
        for (size_t calls = 0; calls < kMostCalls && !input_.empty(); ++calls) {
            const Function& function = functions()[byte() % functions().size()];
            function.destroys ? destroy(function) : call(function);
        }
    }

private:
    /// Stands for NULL wherever a pointer is drawn.
    static constexpr unsigned kNull = 255;

    unsigned byte() { return take_byte(input_); }

    /// Counts back from the newest.
    template <class T>
    static const T& recent(const std::vector<T>& items, size_t age) {
        return items[items.size() - 1 - age % items.size()];
    }

    int64_t draw_integer() {
        const unsigned choice = byte();
        const unsigned low = choice % 64;
        if (choice < 64) return low;
        if (choice < 128) return static_cast<int64_t>((uint64_t{1} << low) + byte() % 3 - 1);
        if (choice < 192) return low < 56 ? 32 * (low + 1) : int64_t{55} - low;
        if (choice < 240) return recent(numbers_, low);
        uint64_t bits = 0;
        for (unsigned i = 0; i <= choice % 8; ++i) bits = bits << 8 | byte();
        return static_cast<int64_t>(bits);
    }

    double draw_real() {
        using Limits = std::numeric_limits<double>;
        constexpr std::array kReals{
            1.0, 0.0, 1.5, -1.0, 1e-30, 65520.0, 1e9, 1e38, Limits::infinity(), Limits::quiet_NaN()};
        return kReals[byte() % kReals.size()];
    }

    void* draw_handle(std::type_index type) {
        const auto standing = standing_handles().find(type);
        std::vector<void*> handles = standing == standing_handles().end() ? std::vector<void*>() : standing->second;
        handles.insert(handles.end(), owned_[type].begin(), owned_[type].end());
        const unsigned choice = byte();
        return handles.empty() || choice == kNull ? nullptr : recent(handles, choice);
    }

    /// Only fixed texts and the library's own, so no path but the model's can name a file.
    void* draw_text() {
        const unsigned choice = byte();
        return choice == kNull ? nullptr : const_cast<char*>(recent(texts_, choice).c_str());
    }

    /// Memory that ends where the sanitizer watches, and lasts until the handles that may borrow it are gone.
    char* allocate(size_t bytes, unsigned fill) { return memory_.emplace_back(bytes, static_cast<char>(fill)).data(); }

    /// Gives the pointer, and as the integer its length in elements.
    Argument draw_buffer(size_t element_bytes, std::span<char>& previous) {
        constexpr unsigned kShared = 254;
        constexpr unsigned kFirstSized = 128;
        const unsigned choice = byte();
        if (choice == kNull) return {.integer = draw_integer()};
        if (choice != kShared || reinterpret_cast<uintptr_t>(previous.data()) % element_bytes != 0) {
            const size_t most = kMostBufferBytes / element_bytes;
            const size_t bytes = element_bytes * (choice < kFirstSized ? most : std::min<size_t>(draw_integer(), most));
            const size_t offset = choice % 4 * element_bytes;
            previous = {allocate(offset + bytes, byte()) + offset, bytes};
        }
        return {.integer = static_cast<int64_t>(previous.size() / element_bytes), .pointer = previous.data()};
    }

    std::vector<Argument> draw_arguments(const Function& function, std::vector<Output>& outputs) {
        constexpr unsigned kUnwritten = 0xA5;
        std::vector<Argument> arguments;
        std::span<char> buffer;
        for (const Parameter& parameter : function.parameters) {
            Argument argument;
            size_t bytes = parameter.bytes;
            switch (parameter.kind) {
                case Kind::kInteger: argument.integer = numbers_.emplace_back(draw_integer()); break;
                case Kind::kReal: argument.real = draw_real(); break;
                case Kind::kText: argument.pointer = draw_text(); break;
                case Kind::kHandle: argument.pointer = draw_handle(*parameter.handle); break;
                case Kind::kLength: argument.integer = arguments.back().integer; break;
                case Kind::kBuffer:
                    argument = draw_buffer(parameter.bytes, buffer);
                    bytes = buffer.size();
                    break;
                case Kind::kStream: break;
                default: argument.pointer = byte() == kNull ? nullptr : allocate(bytes, kUnwritten);
            }
            if (argument.pointer != nullptr && bytes > 0) {
                const std::string_view memory(static_cast<char*>(argument.pointer), bytes);
                outputs.push_back({memory, std::string(memory)});
            }
            arguments.push_back(argument);
        }
        return arguments;
    }

    void keep_result(const Parameter& parameter, const void* result) {
        if (parameter.kind == Kind::kNewHandle) owned_[*parameter.handle].push_back(*static_cast<void* const*>(result));
        if (parameter.kind == Kind::kTextResult) texts_.emplace_back(*static_cast<const char* const*>(result));
        if (parameter.kind == Kind::kIntegerResult) numbers_.push_back(*static_cast<const int64_t*>(result));
    }

    void call(const Function& function) {
        std::vector<Output> outputs;
        const std::vector<Argument> arguments = draw_arguments(function, outputs);
        if (!is_affordable(function.name, arguments)) return;
        if (succeeded(function.call(arguments))) {
            for (size_t i = 0; i < arguments.size(); ++i) keep_result(function.parameters[i], arguments[i].pointer);
            return;
        }
        for (const Output& output : outputs) {
            if (output.memory != output.before) fail_with("%s wrote, and failed: %s", function.name, tw_last_error());
        }
    }

    void destroy(const Function& function) {
        std::vector<void*>& handles = owned_[*function.parameters[0].handle];
        void* handle = handles.empty() ? nullptr : recent(handles, byte());
        std::erase(handles, handle);
        function.call({{.pointer = handle}});
    }

    std::string_view input_;
    Handles owned_;
    std::list<std::vector<char>> memory_;
    std::vector<int64_t> numbers_{0};
    std::vector<std::string> texts_{"",     model_path(), "cuda:0", "cpu:portable", "sm90", "cdna3", "cpu_avx2_matmul",
                                    "name", "w",          "Q4_K",   "f16",          "cpu"};
};

}  // namespace

/// Each function with every choice 0 and with every choice 1, alone and after a call that makes a handle for it.
std::vector<std::string> seeds() {
    const auto encode = [](const Function& function, char choice) {
        std::string bytes(1, static_cast<char>(&function - functions().data()));
        for (const Parameter& parameter : function.parameters) {
            const bool is_free = parameter.kind == Kind::kLength || parameter.kind == Kind::kStream;
            if (!is_free) bytes += parameter.kind == Kind::kInteger ? choice : '\0';
            if (parameter.kind == Kind::kBuffer) bytes += '\0';
        }
        return bytes;
    };
    const auto makes = [](const Function& maker, const Parameter& wanted) {
        return wanted.kind == Kind::kHandle && !standing_handles().contains(*wanted.handle) &&
               !maker.parameters.empty() && maker.parameters.back().kind == Kind::kNewHandle &&
               *maker.parameters.back().handle == *wanted.handle;
    };
    assert_true(functions().size() <= 256);
    std::vector<std::string> inputs;
    for (const Function& function : functions()) {
        std::string before;
        for (const Parameter& parameter : function.parameters) {
            for (const Function& maker : functions()) before += makes(maker, parameter) ? encode(maker, 1) : "";
        }
        inputs.push_back(before + encode(function, 0));
        inputs.push_back(before + encode(function, 1));
    }
    return inputs;
}

void try_input(std::string_view input) {
    Session(input).run();
}

}  // namespace tw::fuzz
