#include "gui/docks/console_dock.hpp"

#include "base/text.hpp"
#include "gui/docks/console_log.hpp"
#include "gui/look/widgets.hpp"
#include "gui/session/background.hpp"
#include "gui/session/wording.hpp"
#include "present/format.hpp"
#include "present/format_findings.hpp"
#include "syntax/commands/command_parser.hpp"
#include "syntax/commands/command_table.hpp"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace rankdbg::gui {
namespace {

constexpr const char* noJob = "There is no job to ask.";

} // namespace

ConsoleDock::ConsoleDock(Session& session, Inspector& inspector)
    : QDockWidget("Console"), session_(&session), inspector_(&inspector),
      log_(named(new ConsoleLog, "console")), prompt_(plainLabel("(rankdbg)")),
      field_(named(new QLineEdit, "consoleLine")) {
    setObjectName("consoleDock");
    log_->setPlaceholderText("Every command of the prompt works here. `help` lists them, and Tab completes.");
    for (auto* part : QList<QWidget*>{log_, prompt_, field_}) {
        useCodeFont(part);
    }
    field_->installEventFilter(this);
    setWidget(stacked({log_, heldUpStrip(), controlRow({prompt_, field_})}, log_));
    widget()->setFocusProxy(field_);

    connect(field_, &QLineEdit::returnPressed, this, &ConsoleDock::enter);
    connect(session_, &Session::received, this, &ConsoleDock::receive);
    connect(session_, &Session::began, this, [this] { unanswered_ = 0; });
    connect(session_, &Session::settingsChanged, this, &ConsoleDock::showPrompt);
    connect(session_, &Session::scriptAnswered, this, &ConsoleDock::showAnswer);
}

QWidget* ConsoleDock::heldUpStrip() {
    auto* strip = new QFrame;
    setTone(strip, "warning");
    auto* words =
        named(plainLabel("The command has not answered yet, and the panels may wait for it."), "heldUp");
    words->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* button = named(new QPushButton("Give It Up (Ctrl+C)"), "giveUp");
    auto* row = new QHBoxLayout(strip);
    row->setContentsMargins(6, 2, 4, 2);
    row->addWidget(words, 1);
    row->addWidget(button);
    strip->hide();
    connect(button, &QPushButton::clicked, this, &ConsoleDock::giveUp);
    connect(session_, &Session::heldUpChanged, strip,
            [this, strip] { strip->setVisible(session_->heldUp()); });
    return strip;
}

void ConsoleDock::showPrompt() {
    prompt_->setText(depth_ > 0 ? QString(depth_, '>')
                                : ("(rankdbg " + rankLabel(session_->job().focus)).trimmed() + ')');
}

bool ConsoleDock::eventFilter(QObject* /*watched*/, QEvent* happened) {
    if (happened->type() != QEvent::KeyPress) {
        return false;
    }
    const auto* pressed = static_cast<QKeyEvent*>(happened);
    const int key = pressed->key();
    if (pressed->keyCombination() == (Qt::ControlModifier | Qt::Key_C) && !field_->hasSelectedText()) {
        giveUp();
        return true;
    }
    if (key == Qt::Key_Up || key == Qt::Key_Down) {
        recalled_ = std::clamp<qsizetype>(recalled_ + (key == Qt::Key_Up ? -1 : 1), 0, history_.size());
        field_->setText(history_.value(recalled_));
        return true;
    }
    if (key == Qt::Key_Tab && !field_->text().isEmpty()) { // on an empty line it moves on, as everywhere
        complete();
        return true;
    }
    return false;
}

void ConsoleDock::enter() {
    const auto typed = field_->text().trimmed();
    const auto line = typed.isEmpty() ? repeated_ : typed;
    field_->clear();
    if (!typed.isEmpty() && history_.value(history_.size() - 1) != typed) {
        history_.append(typed);
    }
    recalled_ = history_.size();
    if (line.isEmpty()) {
        return;
    }
    log_->write(prompt_->text() + ' ' + line, true);
    if (takeScript(line.toStdString())) {
        repeated_.clear();
        return;
    }
    auto request = parseCommand(line.toStdString());
    const auto* resume = request ? std::get_if<command::Resume>(&request->command) : nullptr;
    repeated_ = resume != nullptr && (resume->motion == Motion::Next || resume->motion == Motion::Step ||
                                      resume->motion == Motion::Stepi || resume->motion == Motion::Nexti)
                    ? line
                    : QString();
    if (!request) {
        log_->write(text(request.error().message));
    } else if (const auto* quit = std::get_if<command::Quit>(&request->command)) {
        quit->detach ? session_->detach() : Q_EMIT quitRequested();
    } else if (std::holds_alternative<command::Restart>(request->command) &&
               session_->launch().target == Target::NewJob) {
        session_->runAgain();
    } else if (std::holds_alternative<command::Help>(request->command) &&
               session_->phase() != Phase::Debugging) {
        const auto help = helpText(std::get<command::Help>(request->command).topic);
        log_->write(text(help ? *help : help.error().message));
    } else if (session_->phase() != Phase::Debugging &&
               !(session_->planning() && Plan::takes(request->command))) {
        log_->write(noJob);
    } else if (std::holds_alternative<command::Wait>(request->command)) {
        log_->write("There is no need to wait here: each stop shows as it comes.");
    } else {
        run(std::move(*request));
    }
}

bool ConsoleDock::takeScript(const std::string& line) {
    const auto found = findCommand(line);
    const auto word = found ? found->spec->name : "";
    const bool ofScripts = found && found->spec->section == findCommand("echo")->spec->section;
    if (depth_ == 0 && !ofScripts) {
        return false;
    }
    block_ += line + '\n';
    const bool opens = word == "commands" || word == "repeat" || word == "while" || word == "if";
    depth_ = std::max(depth_ + (opens ? 1 : word == "end" ? -1 : 0), 0);
    showPrompt();
    if (depth_ > 0) {
        return true;
    }
    const std::string script(trim(std::exchange(block_, {})));
    if (session_->phase() != Phase::Debugging) {
        log_->write(noJob);
    } else if (word == "snapshot" && found->arguments.empty()) {
        log_->write("Name a file for it, as in `snapshot now.html`.");
    } else {
        send(script);
    }
    return true;
}

void ConsoleDock::giveUp() {
    log_->write(prompt_->text() + ' ' + field_->text() + "^C", true);
    field_->clear();
    field_->setFocus();
    block_.clear();
    if (std::exchange(depth_, 0) == 0) {
        session_->pause();
    }
    showPrompt();
}

void ConsoleDock::run(Request request) {
    // Requests run in order, so one that waited for a stop would hold up the whole window's.
    std::visit(
        [](auto& command) {
            if constexpr (requires { command.background; }) {
                command.background = true;
            }
        },
        request.command);
    send(request);
    if (const auto outdated = client::outdatedBy(request.command); outdated == client::Outdated::Stacks) {
        inspector_->followSelection();
    } else if (outdated == client::Outdated::Values) {
        inspector_->schedule();
    }
}

void ConsoleDock::send(const UserCommand& typed) {
    ++unanswered_;
    session_->execute(
        typed, this,
        [this, script = std::holds_alternative<std::string>(typed)](const client::SharedResult& result) {
            unanswered_ = std::max(unanswered_ - 1, 0);
            showAnswer(result);
            if (script) { // it may have changed values, or selected a frame
                inspector_->followSelection();
            }
        });
}

void ConsoleDock::showAnswer(const client::SharedResult& result) {
    if (const auto history = client::replyOf<reply::Values>(*result).history; history && result->ok) {
        field_->setPlaceholderText(QString("That value is kept as $%1").arg(*history));
    }
    inBackground(
        this,
        [result] {
            const auto answer = formatResult(*result);
            return ConsoleLog::bounded(
                answer + (answer.empty() || answer.ends_with('\n') || !result->error ? "" : "\n") +
                result->error.value_or(""));
        },
        [this, typed = result->id.has_value()](const QString& answer) {
            typed ? log_->write(answer) : log_->gather(answer);
        });
}

void ConsoleDock::complete() {
    const auto typed = field_->text();
    session_->ask(
        command::Complete{typed.toStdString()}, {}, this,
        [this, typed](const auto& /*result*/, const reply::Listing& listing) {
            constexpr std::size_t mostListed = 30;
            if (!listing.names || listing.names->empty() || field_->text() != typed) {
                return;
            }
            const auto& names = *listing.names; // sorted, so the first and the last differ soonest
            const std::string common(names.front().begin(),
                                     std::ranges::mismatch(names.front(), names.back()).in1);
            const auto line = typed.toStdString();
            field_->setText(
                text(line.substr(0, line.find_last_of(command::Complete::separators) + 1) + common));
            if (names.size() > 1 && field_->text() == typed) {
                const Words first(names.begin(),
                                  names.begin() + static_cast<qsizetype>(std::min(names.size(), mostListed)));
                log_->write(
                    ConsoleLog::bounded(join(first, "\n") + (names.size() > mostListed ? "\n…" : "")));
            }
        });
}

void ConsoleDock::receive(const Event& event) {
    const auto line =
        std::visit(Overloaded{[](const event::Stopped& news) {
                                  auto stop = news.stop; // the finding before it has said that
                                  stop.note = stop.reason == StopReason::Check ? std::nullopt : stop.note;
                                  return rankLabel(news.ranks, 40) + "  " + text(formatStop(stop));
                              },
                              [](const event::Exited& news) {
                                  return rankLabel(news.ranks, 40) + "  " + text(formatExit(news.exit));
                              },
                              [](const event::Notice& news) { return ConsoleLog::bounded(news.text); },
                              [](const event::Finding& news) {
                                  return ConsoleLog::bounded(std::string(trim(formatFindingInFull(news))));
                              },
                              [this](const event::Diagnosis& news) {
                                  return unanswered_ > 0 ? ConsoleLog::bounded(news.text) : QString();
                              },
                              [this](const event::Queues& news) {
                                  return unanswered_ > 0 ? ConsoleLog::bounded(news.text) : QString();
                              },
                              [](const auto&) { return QString(); }},
                   event);
    log_->gather(line);
}

} // namespace rankdbg::gui
