// What the files that implement launch_form.hpp share.
#pragma once

#include "gui/launch/launch_form.hpp"

#include <array>

namespace rankdbg::gui {

// The fields that are one option each, by that option's name.
inline constexpr auto optionFields =
    std::to_array<NamedField>({{"submit", &LaunchForm::scheduler},
                               {"nodes", &LaunchForm::nodes},
                               {"ntasks", &LaunchForm::ranks},
                               {"time", &LaunchForm::time},
                               {"partition", &LaunchForm::partition},
                               {"account", &LaunchForm::account},
                               {"ntasks-per-node", &LaunchForm::ranksPerNode},
                               {"cpus-per-task", &LaunchForm::threads},
                               {"mem", &LaunchForm::memory},
                               {"gpus-per-node", &LaunchForm::gpus},
                               {"qos", &LaunchForm::qos},
                               {"launcher", &LaunchForm::launcher},
                               {"script", &LaunchForm::script},
                               {"start-at", &LaunchForm::startAt},
                               {"stop", &LaunchForm::stop},
                               {"guard-page", &LaunchForm::guardPage},
                               {"tolerance", &LaunchForm::tolerance},
                               {"suppress", &LaunchForm::suppress}});
// The boxes. The last two take the folder of the saved run.
inline constexpr auto boxFields = std::to_array<NamedField>({{"check-mpi", &LaunchForm::checkMpi},
                                                             {"check-memory", &LaunchForm::checkMemory},
                                                             {"save-run", &LaunchForm::saveRun},
                                                             {"against", &LaunchForm::compareRun}});
// Those whose every word is one.
inline constexpr auto listFields =
    std::to_array<NamedField>({{"module", &LaunchForm::modules}, {"env", &LaunchForm::environment}});

QString expandHome(const QString& path);
// Trims, and empties what does not apply or is rankdbg's default, so that each value left is an option.
LaunchForm tidy(const LaunchForm& typed);

// These two take a tidy form.
std::optional<FormProblem> findMistake(const LaunchForm& form);
// Sets the launch's target, title and program.
void addIdentity(const LaunchForm& form, Launch& launch);

} // namespace rankdbg::gui
