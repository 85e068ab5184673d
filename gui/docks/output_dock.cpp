#include "gui/docks/output_dock.hpp"

#include "base/durations.hpp"
#include "gui/look/widgets.hpp"

#include <QAction>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QScrollBar>
#include <QTableView>

namespace rankdbg::gui {

namespace {
constexpr const char* noOutputHint = "What the job writes appears here, labelled by rank.";
} // namespace

OutputDock::OutputDock(Session& session)
    : QDockWidget("Output"), session_(&session), model_(new OutputModel), filter_(new OutputFilter(model_)),
      table_(named(makeTable(filter_, noOutputHint), "output")), ranks_(named(new QLineEdit, "outputRanks")),
      part_(named(new QLineEdit, "outputText")) {
    setObjectName("outputDock");
    model_->setParent(this);
    table_->horizontalHeader()->hide();
    useCodeFont(table_);
    table_->verticalHeader()->setDefaultSectionSize(table_->fontMetrics().height() + 2);
    table_->setAutoScroll(false);
    // The last line stays in view when the panel is made lower.
    auto* bar = table_->verticalScrollBar();
    connect(bar, &QScrollBar::rangeChanged, this, [bar, end = 0](int /*least*/, int most) mutable {
        if (bar->value() >= std::exchange(end, most)) {
            bar->setValue(most);
        }
    });
    table_->setMinimumHeight(2 * fontMetrics().height());
    const int digit = fontMetrics().horizontalAdvance('0');
    ranks_->setPlaceholderText("Only these ranks");
    part_->setPlaceholderText("Only lines with…");
    for (auto* field : {ranks_, part_}) {
        field->setFixedWidth(18 * digit);
        field->setClearButtonEnabled(true);
        connect(field, &QLineEdit::textChanged, this, &OutputDock::narrow);
    }
    setWidget(stacked({table_, controlRow({inputLine(), ranks_, part_})}, table_));

    timer_.setSingleShot(true);
    timer_.setInterval(durations::betweenOutputRedraws);
    connect(&timer_, &QTimer::timeout, this, &OutputDock::flush);
    connect(addLocalAction(table_, {}, "Clear"), &QAction::triggered, this, &OutputDock::clear);
    connect(&session, &Session::began, this, &OutputDock::clear);
    connect(&session, &Session::received, this, [this](const Event& event) {
        if (const auto* output = std::get_if<event::Output>(&event)) {
            model_->append(*output);
        } else if (const auto* trace = std::get_if<event::Trace>(&event)) {
            model_->append(*trace);
        } else {
            return;
        }
        if (!timer_.isActive()) {
            timer_.start();
        }
    });
}

QWidget* OutputDock::inputLine() {
    auto* line = named(new QLineEdit, "input");
    line->setPlaceholderText("Type a line for the program's input; Ctrl+D ends it");
    connect(line, &QLineEdit::returnPressed, this, [this, line] {
        const auto typed = line->text().toStdString();
        line->clear();
        session_->perform({command::Input{typed}}, this, [this, typed](const event::CommandResult& result) {
            if (result.ok) {
                model_->append(event::Output{.text = "< " + typed + '\n'});
                flush();
            }
        });
    });
    line->installEventFilter(this);
    connect(session_, &Session::progressed, line,
            [this, line] { line->setEnabled(session_->controlling()); });
    return line;
}

// A line edit takes Ctrl+D for itself, so no shortcut would see it.
bool OutputDock::eventFilter(QObject* /*watched*/, QEvent* happened) {
    const bool ends =
        happened->type() == QEvent::KeyPress &&
        static_cast<QKeyEvent*>(happened)->keyCombination() == (Qt::ControlModifier | Qt::Key_D);
    if (ends) {
        session_->perform({command::Input{.end = true}});
    }
    return ends;
}

void OutputDock::narrow() {
    const auto typed = ranks_->text().trimmed().toStdString();
    const auto ranks = session_->ranksNamed(typed);
    const bool narrowed = ranks && !typed.empty() && typed != "all";
    setTone(ranks_, !ranks ? "wrong" : narrowed ? "narrowed" : "");
    setTone(part_, part_->text().isEmpty() ? "" : "narrowed");
    filter_->narrow(narrowed ? std::optional(*ranks) : std::nullopt, part_->text());
    setHint(table_, narrowed || !part_->text().isEmpty() ? "No line passes the filter." : noOutputHint);
    table_->scrollToBottom();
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
