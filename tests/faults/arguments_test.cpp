// Every call of the C API, with each argument in turn made NULL, zero, negative, huge, short or overlapping.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <numeric>
#include <set>

#include "faults/table.hpp"
#include "support/check.hpp"

namespace {

using namespace tw::test;
using Kind = Parameter::Kind;
using Role = Argument::Role;

constexpr int64_t kMostKeys = 48;
constexpr int64_t kHuge[] = {INT32_MAX - 1, int64_t{1} << 32, int64_t{1} << 62, INT64_MAX};

int64_t runs = 0;

const std::vector<Call>& calls() {
    static const std::vector<Call> all = every_call();
    return all;
}

void expect(bool holds, const Call& call, const Outcome& outcome, const char* what) {
    if (holds) return;
    fail_with("%s %s, with %s \"%s\"", call.text().c_str(), what, tw_status_name(outcome.status),
              outcome.message.c_str());
}

Outcome run(const Call& call) {
    ++runs;
    Outcome outcome = call.run();
    expect(outcome.broken_promise.empty(), call, outcome, outcome.broken_promise.c_str());
    return outcome;
}

/// Calls visit(a copy of a call, one of its arguments) for every argument of every call.
void for_each_argument(const std::function<void(Call&, Argument&)>& visit) {
    for (const Call& original : calls()) {
        for (size_t index = 0; index < original.arguments.size(); ++index) {
            Call call = original;
            visit(call, call.arguments[index]);
        }
    }
}

bool is_integer(const Argument& argument) {
    return argument.role == Role::kNumber && argument.parameter.kind == Kind::kInteger;
}

/// Keys, flags, types and formats have 32 bits; sizes and indices have 64.
bool is_narrow(const Argument& argument) {
    return argument.parameter.bytes == sizeof(int32_t);
}

/// Asks a handle for each key that it has, and for indices far out.
void question(Call call) {
    run(call);
    for (Argument& argument : call.arguments) {
        if (!is_integer(argument)) continue;
        const int64_t usual = argument.number;
        if (is_narrow(argument)) {
            for (argument.number = 0; argument.number < kMostKeys && run(call).status == TW_OK;) ++argument.number;
        } else {
            argument.number = kHuge[0];
            run(call);
        }
        argument.number = usual;
    }
}

/// A handle that extreme arguments made, or changed, must then be safe in every call that takes one.
Outcome run_and_use(const Call& maker) {
    Outcome made = run(maker);
    if (made.status != TW_OK || !made.handle) return made;
    std::set<std::string_view> asked;
    for (const Call& user : calls()) {
        const auto is_of_type = [&](const Argument& argument) {
            return argument.role == Role::kHandle && argument.parameter.type == made.handle_type && !argument.renew;
        };
        if (user.is_timed || std::ranges::none_of(user.arguments, is_of_type) || !asked.insert(user.name).second)
            continue;
        Call call = user;
        for (Argument& argument : call.arguments) {
            if (is_of_type(argument)) argument.handle = made.handle;
        }
        const bool is_getter =
            call.arguments.back().role == Role::kResult && call.arguments.back().parameter.kind != Kind::kNewHandle;
        is_getter ? question(std::move(call)) : static_cast<void>(run(call));
    }
    return made;
}

void the_table_names_every_exported_function(void**) {
    if (is_on_a_gpu()) skip();
    std::set<std::string> named;
    for (const Call& call : calls()) named.insert(call.name);
    for (const Destroyer& destroyer : destroyers()) named.insert(destroyer.name);
    std::set<std::string> exported;
    std::FILE* symbols =
        popen("nm --dynamic --defined-only --just-symbols --without-symbol-versions '" TW_LIBRARY "'", "r");
    for (char name[100]; std::fscanf(symbols, "%99s", name) == 1;) {
        if (std::string_view(name).starts_with("tw_")) exported.insert(name);
    }
    assert_int_equal(pclose(symbols), 0);
    for (const std::string& name : exported) {
        if (!named.contains(name)) fail_with("table.cpp lacks a call of %s", name.c_str());
    }
    assert_int_equal(exported.size(), named.size());
    print_message("%zu functions\n", exported.size());
}

/// So none can grow under a caller that was built against older headers.
void the_headers_define_no_struct(void**) {
    constexpr int kFoundNothing = 1;
    const int status = std::system("grep -rEn '(struct|union)[a-z_ ]*[{]' '" TW_TEST_DATA "/../../include'");
    assert_int_equal(WEXITSTATUS(status), kFoundNothing);
}

void null_is_refused_by_name(void**) {
    for (const Destroyer& destroyer : destroyers()) destroyer.destroy(nullptr);
    for_each_argument([](Call& call, Argument& argument) {
        if (argument.role == Role::kNumber) return;
        argument.is_null = true;
        const Outcome outcome = run(call);
        const bool is_named = outcome.status == TW_ERR_INVALID_ARGUMENT && outcome.message.ends_with(" is NULL");
        expect(is_named || (argument.is_lax && outcome.status == TW_OK), call, outcome, "does not name the NULL");
    });
}

void short_buffers_are_refused(void**) {
    for_each_argument([](Call& call, Argument& argument) {
        if (!argument.is_buffer() || argument.contents.empty()) return;
        argument.contents.resize(argument.contents.size() - argument.parameter.bytes);
        const Outcome outcome = run(call);
        const bool is_refused = outcome.status == TW_ERR_BUFFER_TOO_SMALL || outcome.status == TW_ERR_QUANT_ALIGNMENT;
        expect(is_refused || argument.is_lax, call, outcome, "takes a short buffer");
        argument.contents.clear();
        run(call);
    });
}

void a_huge_length_makes_no_call_read_or_write_more(void**) {
    for_each_argument([](Call& call, Argument& argument) {
        if (!argument.is_buffer()) return;
        const Outcome usual = run(call);
        argument.claims_all_memory = true;
        const Outcome outcome = run(call);
        expect(outcome.status != TW_OK || outcome.repeats(usual), call, outcome, "gives another result");
    });
}

void overlap_is_refused_or_harmless(void**) {
    for_each_argument([](Call& call, Argument& written) {
        if (!written.is_buffer() || written.role == Role::kInput || written.contents.empty()) return;
        const Outcome usual = run(call);
        for (const Argument& other : call.arguments) {
            if (!other.is_buffer() || &other == &written || other.contents.empty()) continue;
            constexpr size_t kAlignment = sizeof(int64_t);
            for (const size_t offset : {size_t{0}, (other.contents.size() - 1) / kAlignment * kAlignment}) {
                call.overlap = {size_t(&other - call.arguments.data()), size_t(&written - call.arguments.data()),
                                offset};
                const Outcome outcome = run(call);
                expect(outcome.status == TW_ERR_INVALID_ARGUMENT || outcome.repeats(usual), call, outcome,
                       "is wrong when its buffers overlap");
            }
        }
    });
}

void any_text_is_safe(void**) {
    for_each_argument([](Call& call, Argument& argument) {
        if (argument.role != Role::kText) return;
        const std::string usual(argument.contents.begin(), argument.contents.end() - 1);
        for (const std::string& text : {std::string(), usual.substr(0, usual.size() / 2), usual + usual,
                                        std::string("%s%n\xFF\xC3"), std::string(1 << 20, '9')}) {
            argument.contents = Argument(text).contents;
            run_and_use(call);
        }
    });
}

void negative_numbers_are_refused(void**) {
    for_each_argument([](Call& call, Argument& argument) {
        if (!is_integer(argument)) return;
        for (const int64_t value : {int64_t{-1}, int64_t{-256}, is_narrow(argument) ? INT32_MIN : INT64_MIN}) {
            argument.number = value;
            const Outcome outcome = run(call);
            expect(outcome.status != TW_OK || argument.is_lax, call, outcome, "takes a negative number");
        }
    });
}

void any_real_number_is_safe(void**) {
    using Limits = std::numeric_limits<double>;
    for_each_argument([](Call& call, Argument& argument) {
        if (argument.parameter.kind != Kind::kReal) return;
        for (const double value :
             {0.0, -1.0, 1e9, 1e38, Limits::denorm_min(), Limits::infinity(), Limits::quiet_NaN()}) {
            argument.number = std::bit_cast<int64_t>(value);
            run_and_use(call);
        }
    });
}

/// Zero and its neighbours, every key, and huge values.
std::vector<int64_t> values_for(const Argument& argument) {
    std::vector<int64_t> values(is_narrow(argument) ? kMostKeys : 3);
    std::iota(values.begin(), values.end(), 0);
    if (is_narrow(argument)) {
        values.insert(values.end(), {1024, INT32_MAX});
    } else {
        values.insert(values.end(), std::begin(kHuge), std::end(kHuge));
    }
    return values;
}

void any_number_is_safe(void**) {
    for_each_argument([](Call& call, Argument& argument) {
        if (!is_integer(argument)) return;
        for (const int64_t value : values_for(argument)) {
            argument.number = value;
            run_and_use(call);
        }
    });
}

/// Two sizes that each fit may overflow together, and a value means something else under each key.
void any_pair_of_numbers_is_safe(void**) {
    for_each_argument([](Call& call, Argument& second) {
        if (!is_integer(second) || is_narrow(second) || call.is_timed) return;
        const bool is_setter = static_cast<bool>(call.arguments.front().renew);
        for (Argument* first = call.arguments.data(); first != &second; ++first) {
            if (!is_integer(*first) || (is_narrow(*first) && !is_setter)) continue;
            const int64_t usual = first->number;
            for (const int64_t one : values_for(*first)) {
                for (const int64_t other : values_for(second)) {
                    first->number = one;
                    second.number = other;
                    is_setter || std::min(one, other) >= kHuge[0] ? run_and_use(call) : run(call);
                }
            }
            first->number = usual;
        }
    });
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(the_table_names_every_exported_function),
        cmocka_unit_test(the_headers_define_no_struct),
        cmocka_unit_test(null_is_refused_by_name),
        cmocka_unit_test(short_buffers_are_refused),
        cmocka_unit_test(a_huge_length_makes_no_call_read_or_write_more),
        cmocka_unit_test(overlap_is_refused_or_harmless),
        cmocka_unit_test(any_text_is_safe),
        cmocka_unit_test(negative_numbers_are_refused),
        cmocka_unit_test(any_real_number_is_safe),
        cmocka_unit_test(any_number_is_safe),
        cmocka_unit_test(any_pair_of_numbers_is_safe),
    };
    const int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
    print_message("%ld calls were made\n", runs);
    return failures;
}
