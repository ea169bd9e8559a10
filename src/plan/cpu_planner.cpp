#include "plan/cpu_planner.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/checked.hpp"
#include "layout/validate.hpp"
#include "plan/cpu_phases.hpp"
#include "schedule/make_schedule.hpp"

namespace tw {
namespace {

// The cost model, in cycles of one core. It only ranks plans, so round figures for a recent core do.
constexpr double kCyclesPerSecond = 3e9;
constexpr double kBytesPerCycle = 8;       // from memory
constexpr double kDecodeTokens = 1;        // decoding a block of weights costs about as much as one more token
constexpr double kThreadWorth = 8000;      // the least work that pays for waking another thread
constexpr double kSmallestTile = 4000;     // below this, claiming a tile is a noticeable part of it
constexpr double kTolerableIdling = 1.02;  // at the end of a band, while the last tiles finish
constexpr int64_t kTilesForBalance = 20;   // for each thread: the odd one out is then at most 5% of its work

class Planner {
public:
    Planner(const Problem& problem, const DeviceDescription& device, const CpuKernelDescription& kernel)
        : problem_(problem),
          device_(device),
          kernel_(kernel),
          shape_{greater<int64_t>(problem.m, 1), problem.weights.n, problem.weights.k} {}

    /// A tile is bound by its arithmetic or by reading its weights, since the two overlap.
    [[nodiscard]] double multiply_cycles(const Tile& tile) const {
        return (static_cast<double>(tile.m) + kDecodeTokens) * weights_in(tile) / kernel_.products_per_cycle;
    }

    [[nodiscard]] double read_cycles(const Tile& tile) const {
        return weights_in(tile) / static_cast<double>(kernel_.micro.k) *
               static_cast<double>(kernel_.weight_block_bytes) / kBytesPerCycle;
    }

    [[nodiscard]] double cycles(const Tile& tile) const { return std::max(multiply_cycles(tile), read_cycles(tile)); }

    [[nodiscard]] int32_t most_threads() const { return problem_.threads > 0 ? problem_.threads : device_.units; }

    [[nodiscard]] int32_t threads() const {
        return static_cast<int32_t>(std::clamp<double>(cycles(shape_) / kThreadWorth, 1, most_threads()));
    }

    /// A tile's sums may take half of the L1 cache; a decoded block of weights and the activations need the rest.
    [[nodiscard]] int64_t tokens_for_first_level() const {
        const int64_t sums_bytes = kernel_.micro.n * int64_t{sizeof(float)};
        return std::clamp(device_.micro_bytes / 2 / sums_bytes, kernel_.micro.m, kMaxCpuTileTokens);
    }

    /// Every panel reads the whole band, so it may take half of the last-level cache.
    [[nodiscard]] int64_t tokens_for_last_level() const {
        const int64_t token_bytes = ceil_div(shape_.k, kernel_.micro.k) * kernel_.activation_block_bytes;
        // A kernel that pairs tokens reads only the pairs in every other block, which are under a third of the bytes.
        return greater(device_.macro_bytes / 2 / token_bytes * (kernel_.pairs_tokens ? 3 : 1), kernel_.micro.m);
    }

    [[nodiscard]] int64_t most_band_tokens() const { return lesser(tokens_for_first_level(), tokens_for_last_level()); }

    /// Bands are equal, so that the last is not a sliver that reads all the weights for a few tokens.
    [[nodiscard]] TileHierarchy tall_tiles(int64_t most_tokens, int64_t most_micro_tokens) const {
        const int64_t band = ceil_div(shape_.m, ceil_div(shape_.m, most_tokens));
        const Tile micro{ceil_div(band, ceil_div(band, most_micro_tokens)), kernel_.micro.n, kernel_.micro.k};
        const auto worth_claiming = static_cast<int64_t>(std::ceil(kSmallestTile / cycles({band, micro.n, shape_.k})));
        const int32_t units = threads();
        const int64_t most_panels = panels() / units / (units > 2 ? kTilesForBalance : 1);
        const int64_t rows = std::clamp<int64_t>(most_panels, 1, worth_claiming) * micro.n;
        return around({round_up(band, micro.m), rows, micro.k}, micro, 1);
    }

    /// Tall tiles decode the weights least often. Single tokens serve when there are too few of those to share evenly.
    [[nodiscard]] TileHierarchy best_tiles() const {
        const TileHierarchy tall = tall_tiles(most_band_tokens(), kernel_.micro.m);
        const int64_t band = ceil_div(shape_.m, ceil_div(shape_.m, tall.macro.m));
        const int64_t most_tiles = kMaxScheduleCount / ceil_div(shape_.k, kernel_.micro.k);
        if (band <= kernel_.micro.m || panels() > most_tiles / shape_.m) return tall;

        const Tile token{1, kernel_.micro.n, kernel_.micro.k};
        const TileHierarchy single = around(token, token, band);
        const int32_t units = threads();
        const double share = static_cast<double>(band * panels()) / units;
        const int64_t tall_share = rounds(tall, band, units) * band * (tall.midi.n / token.n);
        const bool is_uneven = static_cast<double>(tall_share) > share + share / kTilesForBalance;
        if (is_uneven && share >= kTilesForBalance) return single;
        return band_cycles(tall, band, units) > kTolerableIdling * run_cycles(band, units) ? single : tall;
    }

    [[nodiscard]] Plan plan(const TileHierarchy& tiles, const PlanChoices& choices) const {
        Plan plan{.problem = problem_, .tiles = tiles, .schedule = schedule(tiles, choices), .kernel = kernel_.name};
        check_sharing(plan.schedule);
        plan.units = choices.schedule ? lesser(plan.schedule.units(), most_threads())
                                      : std::clamp(plan.schedule.busy_workers(), 1, threads());
        plan.workspace_bytes =
            static_cast<size_t>(checked_add(cpu_activation_bytes(plan, kernel_) + kCpuWorkspaceAlignment,
                                            workspace_layout(plan.schedule).counters_offset, "the workspace's size"));
        const int64_t band = lesser(tiles.macro.m, shape_.m);
        const double each =
            TileRuns::applies_to(plan) ? run_cycles(band, plan.units) : band_cycles(tiles, band, plan.units);
        plan.estimated_seconds = plan.schedule.bands() * each / kCyclesPerSecond;
        return plan;
    }

    /// The caller's own tiles, a hierarchy around the tile of the caller's schedule, or else the best.
    [[nodiscard]] TileHierarchy tiles(const PlanChoices& choices) const {
        if (choices.tiles) {
            require_whole_blocks(choices.tiles->micro.k);
            return *choices.tiles;
        }
        if (!choices.schedule) {
            const bool may_split_k = choices.policy.value_or(Policy::kDataParallel) != Policy::kDataParallel;
            return may_split_k ? tall_tiles(most_band_tokens(), kernel_.micro.m) : best_tiles();
        }
        const Tile midi = choices.schedule->tile();
        require_whole_blocks(midi.k);
        int64_t micro_tokens = lesser(kernel_.micro.m, midi.m);
        while (midi.m % micro_tokens != 0) --micro_tokens;
        const int64_t band_rows = std::clamp(choices.schedule->tile_rows(), 1, choices.schedule->swizzle());
        return around(midi, {micro_tokens, std::gcd(midi.n, kernel_.micro.n), kernel_.micro.k}, band_rows);
    }

private:
    void require_whole_blocks(int64_t depth) const {
        if (depth % kernel_.micro.k == 0) return;
        fail(TW_ERR_QUANT_ALIGNMENT, "a tile that is ", depth,
             " deep cannot run: the kernel takes the weights in blocks of ", kernel_.micro.k);
    }

    static double weights_in(const Tile& tile) { return static_cast<double>(tile.n) * static_cast<double>(tile.k); }

    [[nodiscard]] TileHierarchy around(const Tile& midi, const Tile& micro, int64_t band_rows) const {
        return {{midi.m * band_rows, round_up(shape_.n, midi.n), round_up(shape_.k, midi.k)}, midi, micro};
    }

    [[nodiscard]] int64_t panels() const { return ceil_div(shape_.n, kernel_.micro.n); }

    /// How many of a band's tiles the busiest thread takes.
    [[nodiscard]] int64_t rounds(const TileHierarchy& tiles, int64_t band, int32_t units) const {
        return ceil_div(ceil_div(band, tiles.midi.m) * ceil_div(shape_.n, tiles.midi.n), units);
    }

    [[nodiscard]] double band_cycles(const TileHierarchy& tiles, int64_t band, int32_t units) const {
        const Tile tile{lesser(tiles.midi.m, band), lesser(tiles.midi.n, shape_.n), shape_.k};
        return static_cast<double>(rounds(tiles, band, units)) * cycles(tile);
    }

    /// A thread reads and decodes each panel that its stretch of tokens reaches into.
    [[nodiscard]] double run_cycles(int64_t band, int32_t units) const {
        const int64_t tokens = ceil_div(band * panels(), units);
        const int64_t reached = units % panels() == 0 ? 1 : lesser(ceil_div(tokens - 1, band) + 1, panels());
        const Tile weights{0, reached * kernel_.micro.n, shape_.k};
        const double products = static_cast<double>(tokens) * weights_in({1, kernel_.micro.n, shape_.k});
        return std::max(multiply_cycles(weights) + products / kernel_.products_per_cycle, read_cycles(weights));
    }

    /// Whole tiles by default: a sum that is never split has the same bits on any number of threads.
    [[nodiscard]] Schedule schedule(const TileHierarchy& tiles, const PlanChoices& choices) const {
        if (choices.schedule) return *choices.schedule;
        return make_schedule(
            {.problem = problem_.shape(),
             .tile = tiles.midi,
             .units = threads(),
             .policy = choices.policy.value_or(Policy::kDataParallel),
             .reduction = choices.reduction.value_or(Reduction::kOrdered),
             .swizzle = static_cast<int32_t>(lesser(tiles.macro.m / tiles.midi.m, kMaxScheduleCount))});
    }

    void check_sharing(const Schedule& schedule) const {
        if (schedule.stream_k_tiles() == 0) return;
        if (schedule.reduction() == Reduction::kAtomic) {
            fail(TW_ERR_UNSUPPORTED, "the CPU sums shared tiles in order, not atomically: use the ordered reduction");
        }
        if (!problem_.is_plain()) {
            fail(TW_ERR_UNSUPPORTED, "the CPU does not split a joined or gated executor along k: use data-parallel");
        }
        if (problem_.batch_invariant) {
            fail(TW_ERR_UNSUPPORTED, "a schedule that splits tiles along k is not batch invariant: use data-parallel");
        }
    }

    const Problem& problem_;
    const DeviceDescription& device_;
    const CpuKernelDescription& kernel_;
    Tile shape_;
};

std::string kibibytes(int64_t bytes) {
    return concat(ceil_div(bytes, 1024), " KiB");
}

}  // namespace

int64_t cpu_activation_bytes(const Plan& plan, const CpuKernelDescription& kernel) {
    constexpr const char* kWhat = "the workspace's size";
    const int64_t rows = cpu_band_tokens(plan) * plan.problem.experts_per_token;
    const int64_t blocks = checked_mul(rows, ceil_div(plan.problem.weights.k, kernel.micro.k), kWhat);
    const int64_t bytes = checked_mul(checked_add(blocks, 1, kWhat), kernel.activation_block_bytes, kWhat);
    // Another form of the activations may follow.
    return round_down(checked_add(bytes, kCpuWorkspaceAlignment - 1, kWhat), kCpuWorkspaceAlignment);
}

int32_t cpu_threads_for_one_token(int64_t n, int64_t k, const CpuKernelDescription& kernel, int32_t most) {
    const Problem problem{.weights = {.n = n, .k = k}, .m = 1, .threads = most};
    const int32_t threads = Planner(problem, DeviceDescription{}, kernel).threads();
    return static_cast<int32_t>(lesser<int64_t>(threads, ceil_div(n, kernel.micro.n)));
}

Plan plan_for_cpu(const Problem& problem, const PlanChoices& choices, const DeviceDescription& device,
                  const CpuKernelDescription& kernel) {
    const Planner planner(problem, device, kernel);
    return planner.plan(planner.tiles(choices), choices);
}

std::vector<Plan> cpu_candidates(const Problem& problem, const PlanChoices& choices, const DeviceDescription& device,
                                 const CpuKernelDescription& kernel) {
    std::vector<Plan> plans{plan_for_cpu(problem, choices, device, kernel)};
    if (choices.tiles || choices.schedule) return plans;
    const Planner planner(problem, device, kernel);
    for (const int64_t band : {kMaxCpuTileTokens, kMaxCpuTileTokens / 2, kMaxCpuTileTokens / 4}) {
        for (const int64_t micro_tokens : {kernel.micro.m, greater<int64_t>(kernel.micro.m * 2 / 3, 1)}) {
            const TileHierarchy tiles = planner.tall_tiles(band, micro_tokens);
            if (std::none_of(plans.begin(), plans.end(), [&](const Plan& plan) { return plan.tiles == tiles; })) {
                plans.push_back(planner.plan(tiles, choices));
            }
        }
    }
    return plans;
}

std::string explain_cpu_plan(const Plan& plan, const DeviceDescription& device, const CpuKernelDescription& kernel) {
    const Planner planner(plan.problem, device, kernel);
    const Tile shape = plan.problem.shape();
    const Schedule& schedule = plan.schedule;
    const bool is_read_bound = planner.read_cycles(shape) > planner.multiply_cycles(shape);
    std::string text = concat("Kernel ", plan.kernel, ": ", device.isa,
                              " is the best instruction set allowed here, and its registers hold ", kernel.micro.m,
                              " tokens by ", kernel.micro.n, " rows.\n");
    text += is_read_bound ? "With so few tokens, reading the weights takes longer than the arithmetic.\n"
                          : "The arithmetic takes longer than reading the weights.\n";
    if (plan.tiles == planner.tiles(PlanChoices{})) {
        text += concat("Tokens go in ", schedule.bands(), schedule.bands() == 1 ? " band" : " equal bands",
                       ": half of the ", kibibytes(device.micro_bytes), " L1 cache holds the sums of ",
                       planner.tokens_for_first_level(), ", and half of the ", kibibytes(device.macro_bytes),
                       " last-level cache the activations of ", planner.tokens_for_last_level(), ".\n");
        text += plan.tiles.midi.m < plan.tiles.macro.m
                    ? "Each thread takes an even run of single tokens, because whole bands would leave some idle.\n"
                    : "Each tile is as tall as its band, so its weights are decoded once.\n";
    } else {
        text += "The tiles were given or tuned, not chosen by the cost model.\n";
    }
    text +=
        concat(plan.units, " of ", planner.most_threads(), " threads take ", schedule.tiles(), " tiles",
               plan.units < planner.most_threads() ? ": there is too little work to pay for waking more.\n" : ".\n");
    text +=
        schedule.stream_k_tiles() == 0
            ? "No tile is split along k, so a row has the same bits for any batch size and thread count.\n"
            : concat(schedule.stream_k_tiles(), " tiles are shared along k, and their parts are summed in order.\n");
    return text;
}

}  // namespace tw
