#include "gui/source/breakpoint_dialog.hpp"

#include "gui/client/wording.hpp"
#include "gui/look/colors.hpp"
#include "gui/look/widgets.hpp"
#include "model/text.hpp"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPointer>
#include <array>

namespace rankdbg::gui {
namespace {

constexpr std::array<std::optional<StopMode>, 3> stopChoices = {std::nullopt, StopMode::All,
                                                                StopMode::Single};

std::optional<std::string> typed(const QLineEdit* field) {
    const auto value = field->text().trimmed();
    return value.isEmpty() ? std::nullopt : std::optional(value.toStdString());
}

} // namespace

void replaceBreakpoint(Session& session, const BreakpointInfo& old, const Request& request, QObject* receiver,
                       Connection::Reply reply) {
    // The old one must go even if the receiver has gone meanwhile.
    session.ask(request, &session,
                [&session, number = old.number, alive = QPointer(receiver),
                 reply = std::move(reply)](const auto& result) {
                    if (result.ok) {
                        session.ask({command::Delete{{number}}}, &session, {});
                    }
                    if (alive) {
                        reply(result);
                    }
                });
}

Request requestFor(const BreakpointInfo& breakpoint, const RankSet& allRanks) {
    command::Break again{
        .condition = breakpoint.condition, .stop = breakpoint.stop, .temporary = breakpoint.temporary};
    // A bare line number, or no location at all, meant a place relative to where the ranks were then.
    if (const auto places = placesOf(breakpoint); places.size() == 1) {
        again.file = places.front().path;
        again.line = places.front().line;
    } else {
        again.location = breakpoint.location;
    }
    return {again, breakpoint.ranks == allRanks ? "all" : breakpoint.ranks.toString()};
}

void BreakpointDialog::create(QWidget* parent, Session& session, const command::Break& initial) {
    (new BreakpointDialog(parent, session, {initial, "all"}, std::nullopt))->open();
}

void BreakpointDialog::edit(QWidget* parent, Session& session, const BreakpointInfo& breakpoint) {
    (new BreakpointDialog(parent, session, requestFor(breakpoint, session.picture().ranks), breakpoint))
        ->open();
}

BreakpointDialog::BreakpointDialog(QWidget* parent, Session& session, const Request& initial,
                                   std::optional<BreakpointInfo> old)
    : QDialog(parent), session_(&session), initial_(std::get<command::Break>(initial.command)),
      old_(std::move(old)), location_(named(new QLineEdit, "location")),
      condition_(named(new QLineEdit, "condition")), ranks_(named(new QLineEdit, "breakRanks")),
      stop_(named(new QComboBox, "breakStop")), problem_(named(plainLabel(), "problem")) {
    setObjectName("breakpointDialog");
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(old_ ? "Edit Breakpoint" : "New Breakpoint");
    setMinimumWidth(62 * fontMetrics().horizontalAdvance('0'));

    location_->setPlaceholderText("A function, or FILE:LINE");
    location_->setText(initial_.file ? text(baseName(*initial_.file)) + ':' + QString::number(*initial_.line)
                                     : text(initial_.location.value_or("")));
    condition_->setPlaceholderText("Always; or an expression, which may use $rank");
    condition_->setText(text(initial_.condition.value_or("")));
    ranks_->setPlaceholderText("all, or a set such as 0-3,7");
    ranks_->setText(text(initial.ranks.value_or("")));
    stop_->addItems({"As the switch in the toolbar says", "Every rank (all-stop)",
                     "Only the ranks that hit it (single-stop)"});
    stop_->setCurrentIndex(
        static_cast<int>(std::ranges::find(stopChoices, initial_.stop) - stopChoices.begin()));
    problem_->setWordWrap(true);
    problem_->setStyleSheet("color: " + color::danger.name());

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* form = new QFormLayout(this);
    form->addRow("&Where", location_);
    form->addRow("&Condition", condition_);
    form->addRow("&Ranks", ranks_);
    form->addRow("&Stops", stop_);
    form->addRow(problem_);
    form->addRow(buttons);
    (location_->text().isEmpty() ? location_ : condition_)->setFocus();

    connect(buttons, &QDialogButtonBox::accepted, this, &BreakpointDialog::submit);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(session_, &Session::progressed, this, [this] {
        if (!session_->debugging()) {
            reject();
        }
    });
}

void BreakpointDialog::submit() {
    if (!typed(location_)) {
        problem_->setText("Name a function, or a file and line such as solver.f90:41.");
        return;
    }
    if (std::exchange(submitted_, true)) {
        return;
    }
    auto wanted = initial_;
    if (location_->isModified()) {
        wanted = {.location = typed(location_), .temporary = initial_.temporary};
    }
    wanted.condition = typed(condition_);
    wanted.stop = stopChoices.at(stop_->currentIndex());
    const Request request{wanted, typed(ranks_).value_or("all")};
    const auto reply = [this](const event::CommandResult& result) {
        submitted_ = false;
        if (result.ok) {
            accept();
        } else {
            problem_->setText(failureOf(result));
            resize(width(), std::max(height(), heightForWidth(width())));
        }
    };
    if (old_) {
        replaceBreakpoint(*session_, *old_, request, this, reply);
    } else {
        session_->ask(request, this, reply);
    }
}

} // namespace rankdbg::gui
