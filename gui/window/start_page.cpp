#include "gui/window/start_page.hpp"

#include "base/durations.hpp"
#include "gui/look/icons.hpp"
#include "gui/look/widgets.hpp"
#include "gui/session/wording.hpp"
#include "gui/window/launch_panel.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QDir>
#include <QLabel>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSaveFile>
#include <QScrollArea>

namespace rankdbg::gui {
namespace {

QString summaryOf(const RecentSession& session) {
    const auto& form = session.form;
    QStringList parts;
    if (applies(form, &LaunchForm::ranks) && !form.ranks.isEmpty()) {
        parts.append(form.ranks + (form.ranks == "1" ? " rank" : " ranks"));
    }
    if (form.mode != "run") {
        parts.append(form.mode != "submit"      ? form.mode
                     : form.scheduler == "auto" ? "submitted"
                                                : schedulerName(form.scheduler.toStdString()));
    }
    parts.append(form.host.isEmpty() ? "here" : "on " + form.host);
    if (session.when.isValid()) {
        parts.append(session.when.toString("d MMM HH:mm"));
    }
    return parts.join(", ");
}

// As tall as the form where the window has the room, and otherwise it scrolls.
class FormArea : public QScrollArea {
public:
    explicit FormArea(QWidget* form) {
        setWidget(form);
        setWidgetResizable(true);
        setFrameShape(QFrame::NoFrame);
        setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    }

    [[nodiscard]] QSize sizeHint() const override { return widget()->sizeHint(); }

protected:
    bool eventFilter(QObject* watched, QEvent* happened) override {
        if (happened->type() == QEvent::LayoutRequest) {
            updateGeometry();
        }
        return QScrollArea::eventFilter(watched, happened);
    }
};

} // namespace

StartPage::StartPage(const Session& session, const std::string& rankdbg)
    : session_(&session), rankdbg_(rankdbg), panel_(new LaunchPanel(rankdbg)),
      recent_(named(new QListWidget, "recent")),
      noRecent_(mutedLabel("None yet. Choose a program that was compiled with -g, and press Run.")),
      command_(named(new QPlainTextEdit, "command")), problem_(named(plainLabel(), "problem")),
      back_(named(new QPushButton("Back to the Job"), "back")),
      save_(named(new QPushButton("Save Configuration…"), "saveConfig")),
      browse_(named(new QPushButton("Open the Source"), "browse")), launch_(named(new QPushButton, "launch")),
      probe_(rankdbg) {
    setObjectName("startPage");
    const int line = fontMetrics().height();
    auto* content = new QWidget;
    content->setMaximumSize(96 * line, 58 * line);
    auto* row = new QHBoxLayout(content);
    row->setContentsMargins(line, line / 2, line, 0);
    row->setSpacing(2 * line);
    row->addWidget(recentColumn(), 1);
    row->addWidget(formColumn(), 3);
    (new QHBoxLayout(this))->addWidget(content);

    pause_.setSingleShot(true);
    connect(&pause_, &QTimer::timeout, this, &StartPage::askPlan);
    connect(panel_, &LaunchPanel::changed, this, &StartPage::refresh);
    connect(panel_, &LaunchPanel::submitted, this, [this] { submit(); });
    connect(launch_, &QPushButton::clicked, this, [this] { submit(); });
    connect(browse_, &QPushButton::clicked, this, [this] { submit(false); });
    connect(save_, &QPushButton::clicked, this, &StartPage::save);
    connect(back_, &QPushButton::clicked, this, &StartPage::dismissed);
    connect(addLocalAction(this, {}, {}, Qt::Key_Escape), &QAction::triggered, this, [this] {
        if (back_->isVisible()) {
            Q_EMIT dismissed();
        }
    });
    connect(session_, &Session::progressed, this, [this] {
        if (isVisible()) {
            refresh();
        }
    });
}

QWidget* StartPage::recentColumn() {
    auto* title = plainLabel("rankdbg");
    auto large = font();
    large.setPointSizeF(large.pointSizeF() * 2);
    title->setFont(large);
    auto* logo = new QLabel;
    logo->setPixmap(icon(Glyph::Application).pixmap(32, 32));
    auto* head = new QHBoxLayout;
    head->addWidget(logo);
    head->addWidget(title, 1);
    auto* open = named(new QPushButton(icon(Glyph::Open), "Open Configuration…"), "loadConfig");
    recent_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    recent_->setStyleSheet("QListWidget::item { padding: 5px 4px; }");
    recent_->setContextMenuPolicy(Qt::ActionsContextMenu);
    recent_->setAccessibleName("Recent sessions");
    noRecent_->setWordWrap(true);
    auto* widget = new QWidget;
    auto* column = new QVBoxLayout(widget);
    column->setContentsMargins(0, 0, 0, 0);
    column->addLayout(head);
    column->addSpacing(8);
    column->addWidget(plainLabel("Recent sessions"));
    column->addWidget(noRecent_);
    column->addWidget(recent_, 1);
    column->addWidget(open);

    connect(open, &QPushButton::clicked, this, &StartPage::load);
    connect(recent_, &QListWidget::itemSelectionChanged, this, [this] {
        for (const auto* item : recent_->selectedItems()) {
            setForm(sessions_.at(recent_->row(item)).form);
        }
    });
    connect(recent_, &QListWidget::itemActivated, this, [this](const QListWidgetItem* item) {
        setForm(sessions_.at(recent_->row(item)).form);
        submit();
    });
    connect(addLocalAction(recent_, icon(Glyph::Remove), "Forget", QKeySequence::Delete), &QAction::triggered,
            this, [this] {
                forgetSession(recent_->currentRow());
                showRecent();
            });
    return widget;
}

QWidget* StartPage::formColumn() {
    command_->setReadOnly(true);
    useCodeFont(command_);
    command_->setTabChangesFocus(true);
    command_->setPlaceholderText("The exact command or script appears here before anything runs.");
    command_->setMinimumHeight(3 * fontMetrics().height());
    command_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored); // the form goes first
    setTone(command_, "code");
    setTone(launch_, "primary");
    browse_->setToolTip("Read the program and set breakpoints first. Nothing runs until you say so.");
    problem_->setWordWrap(true);
    problem_->setMaximumHeight(3 * fontMetrics().lineSpacing());
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(problem_, 1);
    for (auto* button : {back_, save_, browse_, launch_}) {
        button->setAutoDefault(true); // Enter presses the one that has the keyboard
        buttons->addWidget(button);
    }
    auto* widget = new QWidget;
    auto* column = new QVBoxLayout(widget);
    column->setContentsMargins(0, 0, 0, 0);
    column->addWidget(new FormArea(panel_));
    column->addSpacing(6);
    column->addWidget(plainLabel("What will run"));
    column->addWidget(command_, 1);
    column->addLayout(buttons);
    return widget;
}

void StartPage::setForm(const LaunchForm& form) {
    panel_->setForm(form);
}

void StartPage::showEvent(QShowEvent* /*shown*/) {
    showRecent();
    refresh();
}

void StartPage::showRecent() {
    const QSignalBlocker quiet(recent_);
    sessions_ = recentSessions();
    recent_->clear();
    for (const auto& session : std::as_const(sessions_)) {
        auto* item =
            new QListWidgetItem(shorten(session.title.simplified(), 36) + '\n' + summaryOf(session), recent_);
        item->setToolTip(
            gui::toolTip(session.title + '\n' + session.form.folder + "\nDouble-click to start it again."));
    }
    noRecent_->setVisible(sessions_.isEmpty());
}

void StartPage::refresh() {
    const auto& form = panel_->form();
    const auto launch = toLaunch(form);
    const QString verb = form.mode == "cores" || form.mode == "report" ? "Open" : capitalize(form.mode);
    const bool endsJob =
        session_->alive() && session_->launch().target == Target::NewJob && !session_->job().ended();
    launch_->setText(endsJob ? "End the Job and " + verb : verb);
    launch_->setEnabled(launch.has_value());
    save_->setEnabled(launch.has_value());
    save_->setVisible(applies(form, &LaunchForm::starter));
    browse_->setEnabled(launch.has_value());
    browse_->setVisible(applies(form, &LaunchForm::starter) && !endsJob);
    back_->setText(session_->alive() ? "Back to the Job" : "Back");
    back_->setVisible(session_->phase() != Phase::Idle);
    say(launch ? QString() : launch.error().message,
        panel_->markWrong(launch ? nullptr : launch.error().field));
    command_->setPlainText(launch ? text(commandLine(*launch)) : QString());
    probe_.drop();
    pause_.start(form.host.isEmpty() ? durations::typingPause : durations::remoteTypingPause);
}

void StartPage::askPlan() {
    const auto launch = toLaunch(panel_->form());
    if (!launch || launch->target != Target::NewJob || panel_->typingHost() || !isVisible()) {
        return;
    }
    probe_.ask(*launch, "--dry-run", [this](const QList<QJsonObject>& lines, const QString& complaint) {
        if (lines.isEmpty()) {
            say(complaint, complaint != needsLogin);
        } else {
            command_->setPlainText(command_->toPlainText() + "\n\n# rankdbg then runs:\n" +
                                   lines.back()["text"].toString().trimmed());
        }
    });
}

void StartPage::say(const QString& words, bool wrong) {
    problem_->setText(words);
    problem_->setToolTip(gui::toolTip(words));
    setTone(problem_, wrong ? "danger" : "muted");
}

void StartPage::submit(bool start) {
    refresh(); // the program may have gone since the last key
    if (const auto launch = toLaunch(panel_->form())) {
        rememberSession(panel_->form(), text(launch->title));
        Q_EMIT start ? launched(*launch) : browsed(*launch);
    }
}

void StartPage::load() {
    askForFile(this, {.title = "Open a Configuration", .filter = "TOML (*.toml);;All files (*)"},
               [this](const QString& path) {
                   if (const auto read = readOptions(rankdbg_, {"--config", path.toStdString()})) {
                       setForm(toForm(*read));
                   } else {
                       say(text(read.error().message), true);
                   }
               });
}

void StartPage::save() {
    const auto& form = panel_->form();
    const auto suggestion = QDir(form.host.isEmpty() ? form.folder : QString()).filePath("rankdbg.toml");
    askForFile(this, {"Save the Configuration", suggestion, "TOML (*.toml)", true},
               [this](const QString& path) {
                   const auto config = toConfig(panel_->form(), rankdbg_);
                   QSaveFile file(path);
                   if (!config) {
                       say(text(config.error().message), true);
                   } else if (!file.open(QIODevice::WriteOnly) || file.write(config->toUtf8()) < 0 ||
                              !file.commit()) {
                       say("Cannot write " + path + ": " + file.errorString(), true);
                   } else {
                       say("Saved. `rankdbg --config` and `rankdbg gui --config` read " + path + '.', false);
                   }
               });
}

} // namespace rankdbg::gui
