#include "gui/look/widgets.hpp"
#include "gui/window/main_window.hpp"

#include <QApplication>
#include <QSocketNotifier>
#include <array>
#include <csignal>
#include <fcntl.h>
#include <iostream>
#include <unistd.h>

namespace {

constexpr int badUsage = 2;
constexpr int signalledBase = 128;

constexpr const char* usage = R"(Usage: rankdbg-gui [OPTIONS] [PROGRAM [ARGUMENTS] | LAUNCH LINE]

Debugs an MPI job in a window. Without a program it asks what to launch.

  --remote [USER@]HOST    run the session on HOST, through ssh
  --remote-dir DIR        the folder to run in there (default: the home folder)
  --remote-rankdbg PATH   rankdbg on that host (default: the one on its PATH)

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
    for (const auto& option : splitArguments(arguments).options) {
        if (option.name == "--help" || option.name == "-h" || option.name == "--version") {
            std::cout << (option.name == "--version" ? "rankdbg-gui " RANKDBG_VERSION "\n" : usage);
            return 0;
        }
    }
    const auto launch = parseLaunch(arguments);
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
    applyStyle();

    MainWindow window((QApplication::applicationDirPath() + "/rankdbg").toStdString());
    int status = 0;
    const QSocketNotifier signalled(catchSignals(), QSocketNotifier::Read);
    QObject::connect(&signalled, &QSocketNotifier::activated, &window, [&] {
        char number = 0;
        if (::read(signalPipe[0], &number, 1) == 1) {
            status = signalledBase + number;
            window.close();
        }
    });
    QObject::connect(&window, &MainWindow::closed, &application, [] { QApplication::exit(); });
    window.show();
    window.begin(*launch);
    QApplication::exec();
    return status;
}
