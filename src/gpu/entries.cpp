#include "gpu/entries.hpp"

namespace tw::gpu {

const void* portable_entry(int32_t format, int variant, tw_type x_type) {
    return with_group(format, [&]<Group Formats>() { return GroupEntries<Formats>::product(variant, x_type); });
}

const void* pack_entry(int32_t format) {
    return with_group(format, []<Group Formats>() { return GroupEntries<Formats>::pack(); });
}

const void* measure_entry(int32_t format) {
    return with_group(format, []<Group Formats>() { return GroupEntries<Formats>::measure(); });
}

const void* look_up_entry(int32_t format) {
    return with_group(format, []<Group Formats>() { return GroupEntries<Formats>::look_up(); });
}

}  // namespace tw::gpu
