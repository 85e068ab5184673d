#include "gui/source/breakpoint_dialog.hpp"

#include "base/text.hpp"
#include "client/breakpoints.hpp"
#include "gui/look/widgets.hpp"
#include "gui/session/wording.hpp"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPointer>
#include <QSpinBox>
#include <array>

namespace rankdbg::gui {
namespace {

constexpr std::array<std::optional<StopMode>, 3> stopChoices = {std::nullopt, StopMode::All,
                                                                StopMode::Single};

struct Kind {
    const char* title;
    BreakpointKind kind;
    bool temporary;
    const char* caption; // of its location, if it has one
    const char* hint;
};
constexpr auto kinds = std::to_array<Kind>({
    {"Breakpoint: stop at a place", BreakpointKind::Breakpoint, false, "&Where", "A function, or FILE:LINE"},
    {"Breakpoint: stop there once", BreakpointKind::Breakpoint, true, "&Where", "A function, or FILE:LINE"},
    {"Tracepoint: log values and go on", BreakpointKind::Trace, false, "&Where", "A function, or FILE:LINE"},
    {"Watchpoint: stop when a variable changes", BreakpointKind::Watchpoint, false, "&Variable",
     "Such as residual or u(3,1)"},
    {"Catchpoint: stop where a NaN or Inf is made", BreakpointKind::Nan, false, nullptr, ""},
    {"Catchpoint: stop at a C++ throw", BreakpointKind::Throw, false, nullptr, ""},
    {"Catchpoint: stop at a system call", BreakpointKind::Syscall, false, "C&alls",
     "Any; or names such as open write"},
});

std::optional<std::string> typed(const QLineEdit* field) {
    const auto value = field->text().trimmed();
    return value.isEmpty() ? std::nullopt : std::optional(value.toStdString());
}

} // namespace

void replaceBreakpoint(Session& session, const BreakpointInfo& old, const Request& request, QObject* receiver,
                       Session::Handler reply) {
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

void BreakpointDialog::create(QWidget* parent, Session& session, const command::Break& initial) {
    (new BreakpointDialog(parent, session, {initial, "all"}, std::nullopt))->open();
}

void BreakpointDialog::edit(QWidget* parent, Session& session, const BreakpointInfo& breakpoint) {
    (new BreakpointDialog(parent, session, client::requestFor(breakpoint, session.job().ranks), breakpoint))
        ->open();
}

BreakpointDialog::BreakpointDialog(QWidget* parent, Session& session, const Request& initial,
                                   std::optional<BreakpointInfo> old)
    : QDialog(parent), session_(&session), initial_(std::get<command::Break>(initial.command)),
      old_(std::move(old)), form_(new QFormLayout(this)), kind_(named(new QComboBox, "breakKind")),
      location_(named(new QLineEdit, "location")), logged_(named(new QLineEdit, "logged")),
      condition_(named(new QLineEdit, "condition")), ranks_(named(new QLineEdit, "breakRanks")),
      stop_(named(new QComboBox, "breakStop")), skipped_(named(new QSpinBox, "skipped")),
      problem_(named(plainLabel(), "problem")) {
    setObjectName("breakpointDialog");
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(old_ ? "Edit Breakpoint" : "New Breakpoint");
    setMinimumWidth(62 * fontMetrics().horizontalAdvance('0'));

    for (const auto& kind : kinds) {
        kind_->addItem(kind.title);
        if (kind.kind == initial_.kind && kind.temporary == initial_.temporary) {
            kind_->setCurrentIndex(kind_->count() - 1);
        }
    }
    const auto places = old_ && initial_.location->find('/') != std::string::npos ? client::placesOf(*old_)
                                                                                  : std::vector<Place>();
    location_->setText(initial_.file ? text(baseName(*initial_.file)) + ':' + QString::number(*initial_.line)
                       : places.empty() ? text(initial_.location.value_or(""))
                                        : fileAndLine(places.front()));
    logged_->setPlaceholderText("Expressions, such as step, residual");
    logged_->setText(text(join(initial_.expressions, ", ")));
    condition_->setPlaceholderText("Always; or an expression, which may use $rank");
    condition_->setText(text(initial_.condition.value_or("")));
    ranks_->setPlaceholderText("all, a group, or a set such as 0-3,7");
    ranks_->setText(text(initial.ranks.value_or("")));
    stop_->addItems({"As the switch in the toolbar says", "Every rank (all-stop)",
                     "Only the ranks that hit it (single-stop)"});
    stop_->setCurrentIndex(
        static_cast<int>(std::ranges::find(stopChoices, initial_.stop) - stopChoices.begin()));
    skipped_->setRange(0, std::numeric_limits<int>::max());
    skipped_->setValue(initial_.ignore.value_or(0));
    skipped_->setSpecialValueText("No hit");
    skipped_->setSuffix(" hits on each rank");
    problem_->setWordWrap(true);
    setTone(problem_, "danger");

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    form_->addRow("&Kind", kind_);
    form_->addRow("&Where", location_);
    form_->addRow("&Log", logged_);
    form_->addRow("&Condition", condition_);
    form_->addRow("&Ranks", ranks_);
    form_->addRow("&Stops", stop_);
    form_->addRow("Ski&p", skipped_);
    form_->addRow(problem_);
    form_->addRow(buttons);
    showKind();
    (location_->text().isEmpty()              ? location_
     : initial_.kind == BreakpointKind::Trace ? logged_
                                              : condition_)
        ->setFocus();

    connect(kind_, &QComboBox::currentIndexChanged, this, &BreakpointDialog::showKind);
    connect(buttons, &QDialogButtonBox::accepted, this, &BreakpointDialog::submit);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(session_, &Session::progressed, this, [this] {
        if (!session_->takesBreakpoints()) {
            reject();
        }
    });
}

void BreakpointDialog::showKind() {
    const auto& kind = kinds.at(kind_->currentIndex());
    auto* caption = qobject_cast<QLabel*>(form_->labelForField(location_));
    if (isVisible() && caption->text() != kind.caption) { // a place is no variable and no system call
        location_->clear();
    }
    caption->setText(kind.caption);
    location_->setPlaceholderText(kind.hint);
    form_->setRowVisible(location_, kind.caption != nullptr);
    form_->setRowVisible(logged_, kind.kind == BreakpointKind::Trace);
    form_->setRowVisible(stop_, kind.kind != BreakpointKind::Trace);
    form_->activate();
    resize(width(), sizeHint().height());
}

Result<Request> BreakpointDialog::request() const {
    const auto& kind = kinds.at(kind_->currentIndex());
    const bool atPlace = kind.kind == BreakpointKind::Breakpoint || kind.kind == BreakpointKind::Trace;
    if (!typed(location_) && (atPlace || kind.kind == BreakpointKind::Watchpoint)) {
        return fail(atPlace ? "Name a function, or a file and line such as solver.f90:41."
                            : "Name the variable to watch.");
    }
    // The field shows a file without its folder.
    auto wanted =
        atPlace && !location_->isModified() ? initial_ : command::Break{.location = typed(location_)};
    wanted.location = kind.caption != nullptr ? wanted.location : std::nullopt;
    wanted.kind = kind.kind;
    wanted.temporary = kind.temporary;
    wanted.condition = typed(condition_);
    wanted.stop = stopChoices.at(stop_->currentIndex());
    wanted.ignore = skipped_->value() > 0 ? std::optional(skipped_->value()) : std::nullopt;
    wanted.access = kind.kind == BreakpointKind::Watchpoint ? initial_.access : std::nullopt;
    wanted.expressions.clear();
    if (kind.kind == BreakpointKind::Trace) {
        const auto logged = typed(logged_).value_or("");
        const auto parts = splitOutside(logged, ',');
        if (logged.empty() || std::ranges::count(parts, "") > 0) {
            return fail("Name what to log: expressions, with commas between them.");
        }
        wanted.expressions = Words(parts.begin(), parts.end());
        wanted.stop.reset();
    }
    return Request{wanted, typed(ranks_).value_or("all")};
}

void BreakpointDialog::submit() {
    const auto wanted = request();
    if (!wanted) {
        problem_->setText(text(wanted.error().message));
        return;
    }
    if (std::exchange(submitted_, true)) {
        return;
    }
    const auto reply = [this](const event::CommandResult& result) {
        submitted_ = false;
        if (!result.ok) {
            problem_->setText(failureOf(result));
            resize(width(), std::max(height(), heightForWidth(width())));
            return;
        }
        accept();
    };
    if (old_) {
        replaceBreakpoint(*session_, *old_, *wanted, this, reply);
    } else {
        session_->ask(*wanted, this, reply);
    }
}

} // namespace rankdbg::gui
