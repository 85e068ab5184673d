#include "gui/look/theme.hpp"
#include "suites.hpp"

#include <QApplication>
#include <QTemporaryDir>
#include <iostream>
#include <map>

int main(int argc, char** argv) {
    using namespace rankdbg::gui;
    const std::map<std::string, int (*)(const QStringList&)> suites = {
        {"models", runModelTests}, {"launch", runLaunchTests},  {"local", runLocalTests},
        {"panels", runPanelTests}, {"source", runSourceTests},  {"data", runDataTests},
        {"bugs", runBugTests},     {"cluster", runClusterTests}};
    const auto suite = suites.find(argc > 1 ? argv[1] : "");
    if (suite == suites.end()) {
        std::cerr << "Usage: xvfb-run -a rankdbg_gui_tests "
                     "models|launch|local|panels|source|data|bugs|cluster [TEST...]\n";
        return 2;
    }

    const QTemporaryDir home;
    qputenv("QT_QPA_PLATFORM", "xcb");
    qputenv("XDG_CONFIG_HOME", home.filePath("config").toUtf8());
    qputenv("RANKDBG_STATE_DIR", home.filePath("state").toUtf8());
    qputenv("SLURM_CONF", "/dev/null"); // without a file, Slurm's commands ask DNS for a controller
    qputenv("OMPI_ALLOW_RUN_AS_ROOT", "1");
    qputenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
    qputenv("OMPI_MCA_mpi_yield_when_idle", "1");
    qputenv("OMPI_MCA_hwloc_base_binding_policy", "none");
    qputenv("PRTE_MCA_hwloc_default_binding_policy", "none");

    const QApplication application(argc, argv);
    QApplication::setOrganizationName("rankdbg");
    QApplication::setApplicationName("rankdbg-gui");
    applyStyle();
    return suite->second(QApplication::arguments().mid(1));
}
