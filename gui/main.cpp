#include "gui/look/theme.hpp"
#include "gui/window/main_window.hpp"

#include <QApplication>
#include <QDir>
#include <QFontDatabase>
#include <QSocketNotifier>
#include <array>
#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <iostream>
#include <unistd.h>

namespace {

constexpr int badUsage = 2;
constexpr int signalledBase = 128;

constexpr const char* usage = R"(Usage: rankdbg-gui [OPTIONS] [PROGRAM [ARGUMENTS] | LAUNCH LINE]
       rankdbg-gui [OPTIONS] attach JOBID | cores PROGRAM CORE... | REPORT.json

Debugs an MPI job in a window. Without any of these it shows its start page.

  --remote [USER@]HOST    run the session on HOST, through ssh
  --remote-dir DIR        the folder to run in there (default: the home folder)
  --remote-rankdbg PATH   rankdbg on that host (default: the one on its PATH)
  --remote-grace SECONDS  keep the job for so long if the connection drops, and reconnect

All other options are those of rankdbg: see `rankdbg --help`.
)";

std::array<int, 2> signalPipe{-1, -1};

// A handler may do next to nothing, so it only wakes the event loop. Returns the end to read.
int catchSignals() {
    if (::pipe2(signalPipe.data(), O_CLOEXEC | O_NONBLOCK) != 0) {
        return -1;
    }
    struct sigaction action {};
    action.sa_flags = SA_RESTART;
    action.sa_handler = [](int number) {
        const int saved = errno;
        const auto byte = static_cast<char>(number);
        [[maybe_unused]] const auto written = ::write(signalPipe[1], &byte, 1);
        errno = saved;
    };
    for (const int number : {SIGTERM, SIGHUP, SIGINT}) {
        ::sigaction(number, &action, nullptr);
    }
    return signalPipe[0];
}

bool hasDisplay() {
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
}

} // namespace

int main(int argc, char** argv) {
    using namespace rankdbg::gui;
    const Words arguments(argv + 1, argv + argc);
    std::error_code ignored;
    const std::string rankdbg =
        std::filesystem::canonical("/proc/self/exe", ignored).replace_filename("rankdbg");
    const auto read = [&] {
        int none = 1;
        const QCoreApplication withoutDisplay(none, argv); // for QProcess
        return arguments.empty() ? ReadOptions() : readOptions(rankdbg, arguments);
    }();
    for (const auto& option : read.value_or(ReadOptions()).options) {
        if (option.name == "help" || option.name == "version") {
            std::cout << (option.name == "version" ? "rankdbg-gui " RANKDBG_VERSION "\n" : usage);
            return 0;
        }
    }
    const auto launch = read.and_then([](const ReadOptions& options) { return toLaunch(options); });
    if (!launch) {
        std::cerr << "rankdbg-gui: " << launch.error().message << '\n';
        return badUsage;
    }
    if (!hasDisplay()) { // Qt would abort
        std::cerr
            << "rankdbg-gui: There is no display. Run it on your own machine with --remote HOST, log in "
               "with `ssh -X`, or use rankdbg at the prompt.\n";
        return badUsage;
    }

    // Qt would take words such as -style and -title out of the program's arguments.
    int qtArguments = 1;
    const QApplication application(qtArguments, argv);
    QApplication::setOrganizationName("rankdbg");
    QApplication::setApplicationName("rankdbg-gui");
    QApplication::setQuitOnLastWindowClosed(false);
    // The full tarball has fonts for a login node that has none.
    if (QFontDatabase::families().isEmpty()) {
        const QDir carried(QApplication::applicationDirPath() + "/../lib/rankdbg/runtime/fonts");
        for (const auto& font : carried.entryInfoList(QDir::Files)) {
            QFontDatabase::addApplicationFont(font.filePath());
        }
    }
    applyStyle();

    MainWindow window(rankdbg);
    int status = 0;
    const QSocketNotifier signalled(catchSignals(), QSocketNotifier::Read);
    QObject::connect(&signalled, &QSocketNotifier::activated, &window, [&] {
        char number = 0;
        if (::read(signalPipe[0], &number, 1) == 1) {
            status = signalledBase + number;
            window.closeNow();
        }
    });
    QObject::connect(&window, &MainWindow::closed, &application, [] { QApplication::exit(); });
    window.begin(*launch, toForm(*read));
    window.show();
    QApplication::exec();
    return status;
}
