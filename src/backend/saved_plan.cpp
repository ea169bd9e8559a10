#include "backend/saved_plan.hpp"

#include <algorithm>
#include <iterator>
#include <locale>
#include <sstream>

#include "plan/choices.hpp"
#include "schedule/make_schedule.hpp"

namespace tw {
namespace {

constexpr std::string_view kMagic = "tilewright-plan";
constexpr int kVersion = 1;
constexpr size_t kMostBytes = 4096;
/// Every run visits each worker, so a few digits could otherwise add seconds to it. Padding needs only some hundreds.
constexpr int32_t kMostIdleWorkers = 4096;

using Words = std::istream_iterator<std::string>;

/// Words, whatever lies between them, so that an editor's line endings and byte-order mark change nothing.
std::istringstream words_of(std::string_view text) {
    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
    if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
    std::istringstream words{std::string(text)};
    words.imbue(std::locale::classic());
    return words;
}

bool same_words(std::string_view a, std::string_view b) {
    std::istringstream first = words_of(a);
    std::istringstream second = words_of(b);
    return std::equal(Words(first), Words(), Words(second), Words());
}

class Reader {
public:
    explicit Reader(std::string_view text) : words_(words_of(text)) {}

    template <class T>
    T field(std::string_view name) {
        std::string word;
        T value{};
        words_ >> word;
        read(value);
        if (!words_ || word != name) damaged(name);
        return value;
    }

    void require_word(std::string_view name) {
        if (std::find(Words(words_), Words(), name) == Words()) damaged(name);
    }

private:
    [[noreturn]] static void damaged(std::string_view name) {
        fail(TW_ERR_BAD_FILE, "the saved plan is damaged or cut short at \"", name, "\"");
    }

    void read(auto& value) { words_ >> value; }

    void read(Tile& tile) {
        char times = 0;
        words_ >> tile.m >> times >> tile.n >> times >> tile.k;
    }

    std::istringstream words_;
};

bool honours(const Plan& plan, const PlanChoices& choices) {
    const Schedule& schedule = plan.schedule;
    if (!choices.kernel.empty() && choices.kernel != plan.kernel) return false;
    if (choices.tiles.value_or(plan.tiles) != plan.tiles) return false;
    if (choices.schedule) return choices.schedule == schedule;
    return choices.policy.value_or(schedule.policy()) == schedule.policy() &&
           choices.reduction.value_or(Reduction::kOrdered) == schedule.reduction();
}

}  // namespace

std::string save_plan(const Plan& plan, const DeviceDescription& device) {
    const Problem& problem = plan.problem;
    const Schedule& schedule = plan.schedule;
    const auto number = [](auto value) { return static_cast<int32_t>(value); };
    return concat(kMagic, " ", kVersion, "\nkernel ", plan.kernel) +
           concat("\nmacro ", plan.tiles.macro, " midi ", plan.tiles.midi, " micro ", plan.tiles.micro) +
           concat("\npolicy ", number(schedule.policy()), " reduction ", number(schedule.reduction()), " units ",
                  schedule.units(), " occupancy ", schedule.occupancy(), " swizzle ", schedule.swizzle()) +
           concat("\nshared-tiles ", schedule.stream_k_tiles(), " sharing-workers ", schedule.stream_k_workers(),
                  " groups ", schedule.shares().sharing().groups) +
           concat("\nproduct ", problem.shape(), " format ", problem.weights.format, " borrowed ",
                  number(problem.weights.borrowed), " x-type ", number(problem.x_type), " y-type ",
                  number(problem.y_type), " exact ", number(problem.exact), " batch-invariant ",
                  number(problem.batch_invariant)) +
           concat("\nmachine ", device.isa, " ", device.units, " ", device.micro_bytes, " ", device.midi_bytes, " ",
                  device.macro_bytes, " ", device.hardware, "\n");
}

std::optional<Plan> restore_plan(std::string_view text, const Problem& problem, const PlanChoices& choices,
                                 const Device& device) {
    if (text.size() > kMostBytes || text.find(kMagic) == std::string_view::npos) {
        fail(TW_ERR_BAD_FILE, "this is not a saved plan, which starts with \"", kMagic, "\" and has at most ",
             kMostBytes, " bytes");
    }
    Reader reader(text);
    if (reader.field<int>(kMagic) != kVersion) return std::nullopt;

    PlanChoices saved;
    saved.kernel = reader.field<std::string>("kernel");
    const TileHierarchy tiles{reader.field<Tile>("macro"), reader.field<Tile>("midi"), reader.field<Tile>("micro")};
    const auto policy = reader.field<int32_t>("policy");
    const auto reduction = reader.field<int32_t>("reduction");
    const ScheduleRequest request{
        .problem = problem.shape(),
        .tile = tiles.midi,
        .units = reader.field<int32_t>("units"),
        .occupancy = reader.field<int32_t>("occupancy"),
        .policy = Policy{std::clamp(policy, 0, static_cast<int32_t>(Policy::kSplitK))},
        .reduction = reduction == 0 ? Reduction::kOrdered : Reduction::kAtomic,
        .swizzle = reader.field<int32_t>("swizzle"),
        .sharing = Sharing{reader.field<int32_t>("shared-tiles"), reader.field<int32_t>("sharing-workers"),
                           reader.field<int32_t>("groups")}};
    reader.require_word("machine");
    saved.tiles = tiles;
    saved.policy = request.policy;
    saved.reduction = request.reduction;

    // First with the planner's own schedule for these tiles, and then with the saved one, which a caller may have made.
    for (const bool with_schedule : {false, true}) {
        try {
            if (with_schedule) saved.schedule = make_schedule(request);
            check_choices(problem, saved);
            Plan plan = device.plan(problem, saved);
            if (plan.schedule.workers() - plan.schedule.busy_workers() > kMostIdleWorkers) continue;
            if (same_words(save_plan(plan, device.description()), text) && honours(plan, choices)) return plan;
        } catch (const Error&) {  // NOLINT(bugprone-empty-catch): this device cannot run it, so it does not fit.
        }
    }
    return std::nullopt;
}

}  // namespace tw
