#include "faults/call.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

#include "support/buffer.hpp"

namespace tw::test {
namespace {

using Kind = Parameter::Kind;
using Role = Argument::Role;

template <class T>
T load(std::span<const uint8_t> bytes) {
    T value;
    std::memcpy(static_cast<void*>(&value), bytes.data(), sizeof value);
    return value;
}

/// The memory behind one argument for one run: a heap block of exactly its size, whose ends AddressSanitizer guards.
struct Storage {
    std::vector<uint8_t> before;
    std::vector<uint8_t> now;
    std::optional<Buffer> on_device;

    [[nodiscard]] uint8_t* address() { return on_device ? on_device->address() : now.data(); }
};

class Run {
public:
    explicit Run(const Call& call)
        : call_(call), owner_(std::make_shared<std::vector<Storage>>(call.arguments.size())), storage_(*owner_) {
        for (size_t i = 0; i < storage_.size(); ++i) store(i);
        for (size_t i = 0; i < storage_.size(); ++i) pass(i);
    }

    Outcome finish(const Around& around) {
        const std::function library = [this] { outcome_.status = call_.invoke(words_); };
        around ? around(library) : library();
        if (outcome_.status != TW_OK) outcome_.message = tw_last_error();
        if (outcome_.status < TW_OK || outcome_.status >= TW_ERR_INTERNAL) outcome_.broken_promise = "a bad status";
        if (outcome_.status != TW_OK && outcome_.message.empty()) outcome_.broken_promise = "no message";
        for (Storage& storage : storage_) {
            if (storage.on_device) storage.now = storage.on_device->read();
        }
        for (size_t i = 0; i < storage_.size(); ++i) inspect(i);
        return std::move(outcome_);
    }

private:
    [[nodiscard]] bool overlaps(size_t index) const {
        return call_.overlap.first != call_.overlap.second &&
               (index == call_.overlap.first || index == call_.overlap.second);
    }

    /// The storage that an argument lies in, and how far in.
    std::pair<Storage&, size_t> place(size_t index) {
        if (overlaps(index) && index == call_.overlap.second)
            return {storage_[call_.overlap.first], call_.overlap.offset};
        return {storage_[index], 0};
    }

    void store(size_t index) {
        const Argument& argument = call_.arguments[index];
        Storage& storage = storage_[index];
        storage.before = argument.contents;
        if (overlaps(index))
            storage.before.resize(storage.before.size() + call_.arguments[call_.overlap.second].contents.size());
        storage.now = storage.before;
        if (argument.device) storage.on_device.emplace(static_cast<tw_context*>(argument.device.get()), storage.now);
    }

    void pass(size_t index) {
        const Argument& argument = call_.arguments[index];
        if (argument.role == Role::kNumber) {
            const bool is_float = argument.parameter.kind == Kind::kReal && argument.parameter.bytes == sizeof(float);
            words_.push_back(is_float
                                 ? std::bit_cast<uint32_t>(static_cast<float>(std::bit_cast<double>(argument.number)))
                                 : argument.number);
            return;
        }
        const auto [storage, offset] = place(index);
        void* address = argument.role == Role::kHandle ? argument.handle.get() : storage.address() + offset;
        if (argument.renew) {
            outcome_.handle = argument.renew();
            outcome_.handle_type = argument.parameter.type;
            address = outcome_.handle.get();
        }
        words_.push_back(argument.is_null ? 0 : std::bit_cast<uint64_t>(address));
        if (!argument.is_buffer()) return;
        words_.push_back(argument.claims_all_memory ? SIZE_MAX : argument.contents.size() / argument.parameter.bytes);
    }

    void inspect(size_t index) {
        const Argument& argument = call_.arguments[index];
        const auto [storage, offset] = place(index);
        const bool is_written = argument.role == Role::kOutput || argument.role == Role::kResult;
        // A card that fails may have done any part of its work.
        const bool is_spoilt = outcome_.status == TW_ERR_DEVICE && argument.role == Role::kOutput;
        const bool may_change = argument.role == Role::kScratch || is_spoilt ||
                                (outcome_.status == TW_OK && (is_written || overlaps(index)));
        if (!may_change && storage.now != storage.before) {
            outcome_.broken_promise = "argument " + std::to_string(index) + " has changed";
        }
        if (outcome_.status == TW_OK && is_written && !argument.is_null) {
            collect(argument.parameter, std::span(storage.now).subspan(offset, argument.contents.size()));
        }
    }

    void collect(const Parameter& parameter, std::span<const uint8_t> bytes) {
        std::vector<uint8_t>& outputs = outcome_.outputs;
        if (parameter.kind == Kind::kNewHandle) {
            const Destroyer& destroyer = *std::ranges::find(destroyers(), parameter.type, &Destroyer::type);
            // It may have borrowed one of the inputs.
            outcome_.handle = {load<void*>(bytes),
                               [&destroyer, lent = owner_](void* made) { destroyer.destroy(made); }};
            outcome_.handle_type = parameter.type;
        } else if (parameter.kind == Kind::kNewText) {
            const std::string_view text = load<const char*>(bytes);
            outputs.insert(outputs.end(), text.begin(), text.end());
        } else if (parameter.kind != Kind::kNewPointer) {
            outputs.insert(outputs.end(), bytes.begin(), bytes.end());
        }
    }

    const Call& call_;
    std::shared_ptr<std::vector<Storage>> owner_;
    std::vector<Storage>& storage_;
    std::vector<uint64_t> words_;
    Outcome outcome_;
};

std::string text_of(const Argument& argument) {
    constexpr size_t kMostLetters = 40;
    if (argument.is_null) return "NULL";
    if (argument.claims_all_memory) return "[SIZE_MAX]";
    if (argument.is_buffer()) return "[" + std::to_string(argument.contents.size()) + " bytes]";
    if (argument.role == Role::kText) {
        return '"' + std::string(reinterpret_cast<const char*>(argument.contents.data())).substr(0, kMostLetters) + '"';
    }
    if (argument.role != Role::kNumber) return "_";
    return argument.parameter.kind == Kind::kReal ? std::to_string(std::bit_cast<double>(argument.number))
                                                  : std::to_string(argument.number);
}

}  // namespace

Outcome Call::run(const Around& around) const {
    return Run(*this).finish(around);
}

std::string Call::text() const {
    std::string text;
    for (const Argument& argument : arguments) text += (text.empty() ? "" : ", ") + text_of(argument);
    return name + "(" + text + ")";
}

Call bind_arguments(Call call, std::span<const Parameter> parameters) {
    constexpr uint8_t kPoison = 0xA5;
    size_t next = 0;
    for (Argument& argument : call.arguments) {
        if (next >= parameters.size()) fail_with("%s has too many arguments", call.name.c_str());
        argument.parameter = parameters[next];
        next += argument.is_buffer() ? 2 : 1;
        if (argument.role == Role::kResult) argument.contents.resize(argument.parameter.bytes);
        if (argument.role >= Role::kOutput) std::ranges::fill(argument.contents, kPoison);
        if (argument.parameter.kind == Kind::kReal) {
            argument.number = std::bit_cast<int64_t>(static_cast<double>(argument.number));
        }
    }
    if (next != parameters.size()) fail_with("%s has too few arguments", call.name.c_str());
    return call;
}

}  // namespace tw::test
