#include "gui/docks/output_dock.hpp"

#include "gui/look/widgets.hpp"

#include <QAction>
#include <QHeaderView>
#include <QScrollBar>
#include <QTableView>

namespace rankdbg::gui {

OutputDock::OutputDock(Session& session)
    : QDockWidget("Output"), model_(new OutputModel),
      table_(named(makeTable(model_, "What the job writes appears here, labelled by rank."), "output")) {
    constexpr int flushMs = 50;
    setObjectName("outputDock");
    model_->setParent(this);
    table_->horizontalHeader()->hide();
    table_->verticalHeader()->setDefaultSectionSize(QFontMetrics(codeFont()).height() + 2);
    table_->setFont(codeFont());
    table_->setAutoScroll(false);
    fillDock(this, table_);

    timer_.setSingleShot(true);
    timer_.setInterval(flushMs);
    connect(&timer_, &QTimer::timeout, this, &OutputDock::flush);
    connect(addLocalAction(table_, {}, "Clear"), &QAction::triggered, this, &OutputDock::clear);
    connect(&session, &Session::began, this, &OutputDock::clear);
    connect(&session, &Session::received, this, [this](const Event& event) {
        if (const auto* output = std::get_if<event::Output>(&event)) {
            model_->append(*output);
            if (!timer_.isActive()) {
                timer_.start();
            }
        }
    });
}

void OutputDock::flush() {
    auto* bar = table_->verticalScrollBar();
    const bool following = bar->value() == bar->maximum();
    const auto droppedBefore = model_->droppedLines();
    const int scrolled = bar->value();
    model_->flush();

    const auto widthOf = [digit = QFontMetricsF(codeFont()).horizontalAdvance('0')](qsizetype characters) {
        return qRound(digit * static_cast<double>(characters + 2));
    };
    table_->setColumnWidth(OutputModel::Ranks, widthOf(model_->widestLabel()));
    table_->setColumnWidth(OutputModel::Text, widthOf(model_->widestLine()));
    table_->doItemsLayout();
    bar->setValue(following ? bar->maximum()
                            : scrolled - static_cast<int>(model_->droppedLines() - droppedBefore));
    setWindowTitle(model_->droppedLines() == 0
                       ? "Output"
                       : QString("Output (last %L1 lines)").arg(OutputModel::mostLines));
}

void OutputDock::clear() {
    model_->clear();
    setWindowTitle("Output");
}

} // namespace rankdbg::gui
