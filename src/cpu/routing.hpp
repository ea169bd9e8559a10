// One band's choices of experts, sorted into groups, in the workspace.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "plan/cpu_phases.hpp"
#include "schedule/expert_groups.hpp"

namespace tw::cpu {

/// A caller that runs the phases itself may skip the sort. So what is read back is checked, and is empty if it is
/// wrong.
class Routing {
public:
    /// Where a choice went. Its group is empty if it names no expert.
    struct Place {
        ExpertGroup group;
        int32_t index = 0;
    };

    Routing() = default;

    Routing(const Plan& plan, std::byte* memory)
        : group_size_(static_cast<int32_t>(plan.schedule.tile().m)),
          experts_(take<ExpertGroup>(memory, plan.problem.weights.experts)),
          groups_(take<ExpertGroup>(memory, plan.schedule.tile_rows())),
          places_(take<Place>(memory, most_choices(plan))),
          order_(take<int32_t>(memory, most_choices(plan))) {}

    static int64_t bytes(const Plan& plan) {
        return (plan.problem.weights.experts + int64_t{plan.schedule.tile_rows()}) * int64_t{sizeof(ExpertGroup)} +
               most_choices(plan) * int64_t{sizeof(Place) + sizeof(int32_t)};
    }

    /// A counting sort, which keeps each expert's choices in the order of their tokens.
    void sort(std::span<const int32_t> ids) const {
        std::fill(experts_.begin(), experts_.end(), ExpertGroup{});
        for (size_t choice = 0; choice < ids.size(); ++choice) {
            const int32_t id = ids[choice];
            places_[choice] = is_expert(id) ? Place{{id}, experts_[id].count++} : Place{{kNoExpert}};
        }
        cut_into_groups();
        for (int32_t choice = 0; choice < std::ssize(ids); ++choice) {
            const Place& place = places_[choice];
            if (place.group.expert != kNoExpert) order_[experts_[place.group.expert].first + place.index] = choice;
        }
        for (const ExpertGroup& group : groups_) {
            for (int32_t index = 0; index < group.count; ++index) places_[order_[group.first + index]] = {group, index};
        }
    }

    /// The groups that have choices come first.
    [[nodiscard]] int32_t used_groups() const {
        const auto is_used = [](const ExpertGroup& group) { return group.count > 0; };
        return static_cast<int32_t>(std::partition_point(groups_.begin(), groups_.end(), is_used) - groups_.begin());
    }

    [[nodiscard]] Place place(int64_t choice) const {
        const Place place = places_[choice];
        return is_possible(place.group) && place.index >= 0 && place.index < place.group.count ? place : Place{};
    }

    /// `choices` is how many the band has.
    [[nodiscard]] ExpertGroup group(int32_t index, int64_t choices) const {
        const ExpertGroup group = groups_[index];
        if (!is_possible(group)) return {};
        const auto is_choice = [&](int32_t choice) { return choice >= 0 && choice < choices; };
        return std::all_of(choices_of(group), choices_of(group) + group.count, is_choice) ? group : ExpertGroup{};
    }

    [[nodiscard]] const int32_t* choices_of(const ExpertGroup& group) const { return order_.data() + group.first; }

private:
    static constexpr int32_t kNoExpert = -1;

    static int64_t most_choices(const Plan& plan) { return cpu_band_tokens(plan) * plan.problem.experts_per_token; }

    template <class T>
    static std::span<T> take(std::byte*& memory, int64_t count) {
        const std::span<T> taken(reinterpret_cast<T*>(memory), static_cast<size_t>(count));
        memory += taken.size_bytes();
        return taken;
    }

    [[nodiscard]] bool is_expert(int32_t id) const { return id >= 0 && id < std::ssize(experts_); }

    [[nodiscard]] bool is_possible(const ExpertGroup& group) const {
        return is_expert(group.expert) && group.first >= 0 && group.count > 0 &&
               group.count <= std::ssize(order_) - group.first;
    }

    void cut_into_groups() const {
        auto next = groups_.begin();
        for (int32_t expert = 0, first = 0; expert < std::ssize(experts_); ++expert) {
            const ExpertGroup all = experts_[expert] = {expert, first, experts_[expert].count};
            if (all.count == 0) continue;
            const int32_t groups = ceil_div(all.count, group_size_);
            for (int32_t index = 0; index < groups; ++index) *next++ = expert_group(all, index, groups);
            first += all.count;
        }
        std::fill(next, groups_.end(), ExpertGroup{});
    }

    int32_t group_size_ = 1;
    std::span<ExpertGroup> experts_;  ///< All the choices of each.
    std::span<ExpertGroup> groups_;
    std::span<Place> places_;   ///< By choice.
    std::span<int32_t> order_;  ///< The choices, sorted.
};

}  // namespace tw::cpu
