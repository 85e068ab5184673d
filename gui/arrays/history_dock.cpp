#include "gui/arrays/history_dock.hpp"

#include "base/durations.hpp"
#include "gui/arrays/time_plot.hpp"
#include "gui/look/widgets.hpp"

#include <QCheckBox>
#include <QComboBox>

namespace rankdbg::gui {

HistoryDock::HistoryDock(Session& session)
    : QDockWidget("Over Time"), histories_(session), choice_(named(new QComboBox, "plotted")),
      logarithmic_(named(new QCheckBox("Log"), "plotLog")), plot_(named(new TimePlot, "timePlot")) {
    setObjectName("historyDock");
    choice_->setPlaceholderText("No watch or tracepoint has given a number yet");
    logarithmic_->setToolTip("A logarithmic scale, of the magnitudes");
    plot_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    fillDock(this, plot_, {choice_, logarithmic_});

    pause_.setSingleShot(true);
    pause_.setInterval(durations::betweenOutputRedraws);
    connect(&pause_, &QTimer::timeout, this, &HistoryDock::refresh);
    connect(&histories_, &Histories::changed, this, [this] {
        if (!pause_.isActive()) {
            pause_.start();
        }
    });
    connect(this, &QDockWidget::visibilityChanged, this, &HistoryDock::refresh, Qt::QueuedConnection);
    connect(logarithmic_, &QCheckBox::toggled, this, &HistoryDock::refresh);
    connect(choice_, &QComboBox::activated, this, [this](int entry) {
        chosen_ = keys_.at(static_cast<std::size_t>(entry));
        refresh();
    });
}

void HistoryDock::showWatch(WatchId watch) {
    chosen_ = {watch.value, -1};
    show();
    raise();
    refresh();
}

void HistoryDock::refresh() {
    if (!inView(this)) {
        return;
    }
    const auto& all = histories_.all();
    if (!std::ranges::equal(keys_, all, {}, {}, [](const auto& entry) { return entry.first; })) {
        keys_.clear();
        choice_->clear();
        for (const auto& [key, history] : all) {
            keys_.push_back(key);
            choice_->addItem(history.title);
        }
    }
    const auto shown = chosen_ && all.contains(*chosen_) ? all.find(*chosen_) : all.begin();
    choice_->setCurrentIndex(shown == all.end() ? -1 : static_cast<int>(std::distance(all.begin(), shown)));
    shown == all.end() ? plot_->show({}, {}, false)
                       : plot_->show(shown->second.series, shown->second.unit, logarithmic_->isChecked());
}

} // namespace rankdbg::gui
