#include "support/buffer.hpp"
#include "support/product.hpp"

namespace {

void buffers_work_on_the_cpu(void** /*state*/) {
    tw::test::check_buffers(tw::test::open_context("cpu", 1));
}

}  // namespace

int main() {
    const CMUnitTest tests[] = {cmocka_unit_test(buffers_work_on_the_cpu)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
