// Works the real window against a simulated session of 131,072 ranks and 10,000 files, and times every event
// that its thread handles. With a folder as its argument it also leaves a picture there.

#include "api/json.hpp"
#include "gui/look/theme.hpp"
#include "gui/session/background.hpp"
#include "gui/window/main_window.hpp"

#include <QAbstractItemView>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QElapsedTimer>
#include <QLineEdit>
#include <QTemporaryDir>
#include <QThread>
#include <ctime>
#include <fmt/core.h>

namespace rankdbg::bench {
namespace {

constexpr int ranks = 131'072;

double threadMs() {
    timespec now{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

class TimedApplication : public QApplication {
public:
    using QApplication::QApplication;

    bool notify(QObject* receiver, QEvent* event) override {
        if (QThread::currentThread() != thread() || std::exchange(inside_, true)) {
            return QApplication::notify(receiver, event);
        }
        QElapsedTimer clock;
        clock.start();
        const double before = threadMs();
        const bool handled = QApplication::notify(receiver, event);
        longestCpu = std::max(longestCpu, threadMs() - before);
        longestWall = std::max(longestWall, static_cast<double>(clock.nsecsElapsed()) / 1e6);
        inside_ = false;
        return handled;
    }

    double longestCpu = 0;
    double longestWall = 0;

private:
    bool inside_ = false;
};

// What a window would stand still for if it read one watch's line on its own thread.
double decodingMs() {
    event::Watch watch{{1}, "residual"};
    for (const Rank rank : RankSet::firstN(ranks).list()) {
        watch.groups.push_back({RankSet(rank), ValueText{fmt::format("{}", 1.0 / (rank.value + 3))}});
    }
    const auto line = encodeEvent(watch);
    const double before = threadMs();
    return decodeEvent(line) ? threadMs() - before : 0;
}

class Load {
public:
    explicit Load(TimedApplication& application) : application_(&application), baseline_(decodingMs()) {
        fmt::print("{} simulated ranks, a window of 1366x768. Baseline: decoding one watch takes {:.0f} ms "
                   "of CPU.\n",
                   ranks, baseline_);
        fmt::print("{:<46}{:>10}{:>12}{:>14}\n", "The longest event while it", "CPU ms", "elapsed ms",
                   "CPU/baseline");
        window_.resize(1366, 768);
        window_.show();
    }

    void run(const QString& folder) {
        phase("attaches", {[this] { window_.begin({.arguments = {std::to_string(ranks)}}, {}); }});
        phase("adds three watches, one different on each rank",
              {enter("newWatch", "nx"), enter("newWatch", "step"), enter("newWatch", "residual")});
        phase("steps, and neighbours part", {trigger("Step Over"), trigger("Step Over")});
        phase("colours the map by location and by a watch", {choose("colorBy", 1), choose("colorBy", 4)});
        if (!folder.isEmpty()) {
            window_.grab().save(folder + "/gui-scale.png");
        }
        phase("groups by host, lists ranks, unmerges watches",
              {trigger("Group by Host"), trigger("Show as a List"), trigger("Show as a List"),
               trigger("Merge Ranks with Equal Values")});
        phase("takes 50,000 lines and a stop from each host", {trigger("Continue")});
        phase("filters the output", {type("outputText", "77")});
        phase("changes the focus", {enter("focus", "1000-1255"), enter("focus", "all")});
        phase("prints every rank's value in the console",
              {trigger("Console"), enter("consoleLine", "print residual")});
        phase("draws 131,072 numbers in three ways",
              {enter("focus", "0-3"), trigger("Arrays"), enter("array", "u"), trigger("Plot"),
               trigger("Table")});
        phase("explains a hang of 1,024 situations", {trigger("Why Is It Stuck?")});
        phase(
            "lists and filters 10,000 files, and an outline",
            {trigger("Files"), type("fileFilter", "kernel"), type("fileFilter", "_77"), trigger("Outline")});
        phase("matches loosely in the Open box",
              {trigger("Open a File or a Function…"), type("filter", "k"), type("filter", "krn77"),
               [this] { widget<QDialog>("filePicker")->reject(); }});
        phase("shows 2,000 matches in all files", {trigger("Search"), enter("searched", "relax")});
        phase("lists and filters 100,000 globals",
              {trigger("Globals"), type("globalsFilter", "v1"), type("globalsFilter", "module_777")});
        phase("shows the watches as rows, and over time",
              {enter("focus", "all"), trigger("One Row for Each Watch"), trigger("Over Time"),
               trigger("Step Over")});
        phase("sums a heap that differs on each rank", {trigger("Heap"), choose("heapOrder", 1)});
        fmt::print("The longest of all: {:.1f} ms of CPU, {:.1f} ms elapsed.\n", worstCpu_, worstWall_);
        if (widget<QAbstractItemView>("watches")->model()->rowCount() != ranks ||
            std::ranges::any_of(std::array{"waits", "arrayTable", "fileTree", "outline", "matches", "globals",
                                           "watchRows", "heap"},
                                [this](const char* name) {
                                    const auto* view = widget<QAbstractItemView>(name);
                                    return view == nullptr || view->model()->rowCount() == 0;
                                })) {
            qFatal("The window does not show what the session sent, so the figures mean nothing.");
        }
    }

private:
    using Act = std::function<void()>;

    template <class Widget>
    Widget* widget(const char* name) const {
        return window_.findChild<Widget*>(name);
    }

    Act enter(const char* name, const char* typed) {
        return [=, this] {
            widget<QLineEdit>(name)->setText(typed);
            Q_EMIT widget<QLineEdit>(name)->returnPressed();
        };
    }

    Act type(const char* name, const char* typed) {
        return [=, this] { widget<QLineEdit>(name)->setText(typed); };
    }

    Act choose(const char* name, int index) {
        return [=, this] { widget<QComboBox>(name)->setCurrentIndex(index); };
    }

    Act trigger(const char* title) {
        const auto actions = window_.findChildren<QAction*>();
        const auto action = std::ranges::find_if(actions, [&](const QAction* each) {
            return each->text() == title && !each->parent()->inherits("QDockWidget");
        });
        auto* found = action != actions.end() ? *action : widget<QAction>(title);
        return [found] { found->trigger(); };
    }

    // Until the session has answered everything, the requests that its answers caused too.
    void settle() {
        auto& session = window_.session();
        for (int round = 0; round < 3; ++round) {
            QEventLoop loop;
            QTimer::singleShot(100, &loop, [&] {
                session.ask({command::Status{}}, &loop, [&](const auto&) { loop.quit(); });
            });
            loop.exec();
            gui::backgroundThread().waitForDone();
        }
    }

    void phase(const char* title, const std::vector<Act>& acts) {
        application_->longestCpu = application_->longestWall = 0;
        for (const auto& act : acts) {
            QMetaObject::invokeMethod(&window_, act, Qt::QueuedConnection); // so that it is timed as an event
            settle();
        }
        worstCpu_ = std::max(worstCpu_, application_->longestCpu);
        worstWall_ = std::max(worstWall_, application_->longestWall);
        fmt::print("{:<46}{:>10.1f}{:>12.1f}{:>14.3f}\n", title, application_->longestCpu,
                   application_->longestWall, application_->longestCpu / baseline_);
    }

    TimedApplication* application_;
    double baseline_;
    double worstCpu_ = 0;
    double worstWall_ = 0;
    gui::MainWindow window_{RANKDBG_SIMULATED_SESSION};
};

} // namespace
} // namespace rankdbg::bench

int main(int argc, char** argv) {
    (void)std::setvbuf(stdout, nullptr, _IOLBF, 0);
    const QTemporaryDir settings;
    qputenv("XDG_CONFIG_HOME", settings.path().toUtf8());
    qputenv("XDG_RUNTIME_DIR", settings.path().toUtf8());
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        qputenv("QT_QPA_PLATFORM", "offscreen"); // it paints every pixel all the same
    }
    qInstallMessageHandler(
        [](QtMsgType /*type*/, const QMessageLogContext& /*where*/, const QString& message) {
            if (!message.startsWith("This plugin does not support")) { // such as size hints, without a screen
                fmt::print(stderr, "{}\n", message.toStdString());
            }
        });
    rankdbg::bench::TimedApplication application(argc, argv);
    rankdbg::gui::applyStyle();
    rankdbg::bench::Load(application).run(QApplication::arguments().value(1));
}
