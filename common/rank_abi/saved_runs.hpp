// How the session tells the ranks and their agents to save a run or compare with one, and the files of a
// saved run.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

namespace rankdbg::runs {

constexpr const char* library = "librankdbg-check-run";
constexpr int formatVersion = 1;
// As the kind of a piece of news: the run could not be saved or compared.
constexpr const char* failureKind = "saved-run-failure";

constexpr const char* folderVariable = "RANKDBG_RUN_FOLDER";
constexpr const char* passesVariable = "RANKDBG_RUN_PASSES";
constexpr const char* toleranceVariable = "RANKDBG_RUN_TOLERANCE"; // set to compare; the bits of a double
constexpr const char* limitVariable = "RANKDBG_RUN_LIMIT";

// The first run into a folder is its pass 0, and has the data. Each later pass notes what has varied.
struct Settings {
    enum class Mode { Off, Save, Learn, Compare };

    Mode mode = Mode::Off;
    std::string folder;
    int passes = 0; // that the folder had before this run
    double tolerance = 0;
    std::uint64_t limit = 0; // of the data that all ranks keep, in bytes

    // `valueOf` gives a variable of the environment, or null.
    template <class Lookup>
    static Settings from(Lookup valueOf) {
        const auto number = [&](const char* name) {
            const char* text = valueOf(name);
            return text != nullptr ? std::strtoull(text, nullptr, 10) : 0;
        };
        const char* folder = valueOf(folderVariable);
        const auto passes = static_cast<int>(number(passesVariable));
        const auto saving = passes == 0 ? Mode::Save : Mode::Learn;
        return {.mode = folder == nullptr                       ? Mode::Off
                        : valueOf(toleranceVariable) != nullptr ? Mode::Compare
                                                                : saving,
                .folder = folder != nullptr ? folder : "",
                .passes = passes,
                .tolerance =
                    __builtin_bit_cast(double, static_cast<std::uint64_t>(number(toleranceVariable))),
                .limit = number(limitVariable)};
    }

    // It says on which node each rank was.
    [[nodiscard]] std::string indexOf(int pass) const {
        return folder + "/pass-" + std::to_string(pass) + ".index";
    }
    // `part` is "messages", "tail" or "traces".
    [[nodiscard]] std::string fileOf(int pass, std::uint64_t node, const char* part) const {
        return folder + "/pass-" + std::to_string(pass) + '-' + std::to_string(node) + '.' + part;
    }
};

} // namespace rankdbg::runs
