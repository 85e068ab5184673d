#include "gui/window/launch_dialog.hpp"

#include "gui/client/wording.hpp"
#include "gui/look/colors.hpp"
#include "gui/look/widgets.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QGroupBox>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

namespace rankdbg::gui {
namespace {

using Cell = std::pair<QString, QWidget*>;

QLabel* caption(const QString& title, QWidget* buddy) {
    auto* label = new QLabel(title);
    label->setBuddy(buddy);
    label->setMinimumWidth(label->fontMetrics().horizontalAdvance("rankdbg there") + 4);
    return label;
}

// Two labelled fields to a row.
QWidget* gridBox(const QString& title, const QList<Cell>& cells) {
    auto* box = new QGroupBox(title);
    auto* grid = new QGridLayout(box);
    for (int at = 0; at < cells.size(); ++at) {
        grid->addWidget(caption(cells[at].first, cells[at].second), at / 2, at % 2 * 3);
        grid->addWidget(cells[at].second, at / 2, at % 2 * 3 + 1, 1,
                        at % 2 == 0 && at + 1 == cells.size() ? 4 : 1);
    }
    for (const auto& cell : cells) { // equal halves, whatever is in them
        cell.second->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }
    grid->setColumnMinimumWidth(2, 8);
    grid->setColumnStretch(1, 1);
    grid->setColumnStretch(4, 1);
    return box;
}

} // namespace

LaunchDialog::LaunchDialog(QWidget* parent, LaunchForm form, bool replacesJob)
    : QDialog(parent), form_(std::move(form)), command_(named(new QPlainTextEdit, "command")),
      problem_(named(plainLabel(), "problem")) {
    setObjectName("launchDialog");
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Launch a Job");
    setMinimumWidth(88 * fontMetrics().horizontalAdvance('0'));
    command_->setReadOnly(true);
    command_->setFont(codeFont());
    command_->setFocusPolicy(Qt::ClickFocus);
    command_->setPlaceholderText("The command appears here.");
    command_->setFixedHeight(3 * QFontMetrics(codeFont()).lineSpacing() + 14);
    command_->setStyleSheet(QString("QPlainTextEdit { background: %1; border: 1px solid %2; }")
                                .arg(color::gutter.name(), color::rule.name()));
    problem_->setWordWrap(true);

    auto* column = new QVBoxLayout(this);
    column->addWidget(programBox());
    column->addWidget(placeBox());
    column->addWidget(debuggerBox());
    column->addStretch();
    column->addWidget(command_);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    launch_ = named(buttons->addButton(replacesJob ? "End This Job and &Launch" : "&Launch",
                                       QDialogButtonBox::AcceptRole),
                    "launch");
    launch_->setDefault(true);
    auto* last = new QHBoxLayout;
    last->addWidget(problem_, 1);
    last->addWidget(buttons);
    column->addLayout(last);

    connect(buttons, &QDialogButtonBox::accepted, this, &LaunchDialog::submit);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    refresh();
    findChild<QLineEdit*>(form_.wholeLine ? "line" : "program")->setFocus();
}

QWidget* LaunchDialog::programBox() {
    auto* box = new QGroupBox("What to debug");
    programRows_ = new QFormLayout(box);
    const auto add = [this](const QString& title, QWidget* row) {
        programRows_->addRow(caption(title, row), row);
    };
    programRow_ = withBrowse(field(&LaunchForm::program, "program", "./solver"), false);
    add("&Program", programRow_);
    add("&Arguments", field(&LaunchForm::arguments, "arguments", {}));
    add("Launch l&ine", field(&LaunchForm::line, "line", "mpirun -n 4 ./solver in.nml"));
    add("&Folder", withBrowse(field(&LaunchForm::folder, "folder", {}), true));

    auto* whole = named(new QCheckBox("Use my own la&unch line, such as mpirun or srun"), "wholeLine");
    whole->setChecked(form_.wholeLine);
    programRows_->addRow(caption({}, nullptr), whole);
    connect(whole, &QCheckBox::toggled, this, [this](bool on) {
        form_.wholeLine = on;
        refresh();
    });
    return box;
}

QWidget* LaunchDialog::placeBox() {
    const Choices schedulers = {{"None: run at once", ""},
                                {"Slurm", "slurm"},
                                {"Grid Engine", "gridengine"},
                                {"PBS", "pbs"},
                                {"LSF", "lsf"}};
    return gridBox("Where to run it",
                   {{"&Scheduler", choice(&LaunchForm::scheduler, "scheduler", schedulers)},
                    {"&Ranks", field(&LaunchForm::ranks, "rankCount", "As the launch line says")},
                    {"&Nodes", field(&LaunchForm::nodes, "nodes", "As many as needed")},
                    {"&Time limit", field(&LaunchForm::time, "time", "Minutes, or H:M:S")},
                    {"Partiti&on", field(&LaunchForm::partition, "partition", "The default")},
                    {"A&ccount", field(&LaunchForm::account, "account", "The default")},
                    {"&Host", field(&LaunchForm::host, "host", "This machine, or [USER@]HOST")},
                    {"rankdbg there",
                     field(&LaunchForm::remoteRankdbg, "remoteRankdbg", "The one on the host's PATH")}});
}

QWidget* LaunchDialog::debuggerBox() {
    return gridBox("How to debug it",
                   {{"First stop", choice(&LaunchForm::startAt, "startAt",
                                          {{"After MPI_Init", "init"}, {"At the start of main", "main"}})},
                    {"&Breakpoints",
                     choice(&LaunchForm::stop, "stop", {{"All-stop", "all"}, {"Single-stop", "single"}})},
                    {"&More options",
                     field(&LaunchForm::options, "options", "Any others of rankdbg, such as --gdb PATH")}});
}

QLineEdit* LaunchDialog::field(FormField member, const char* name, const QString& hint) {
    auto* edit = named(new QLineEdit(form_.*member), name);
    edit->setPlaceholderText(hint);
    fields_.append({member, edit});
    connect(edit, &QLineEdit::textChanged, this, [this, member](const QString& value) {
        form_.*member = value;
        refresh();
    });
    return edit;
}

QComboBox* LaunchDialog::choice(FormField member, const char* name, const Choices& choices) {
    auto* box = named(new QComboBox, name);
    for (const auto& [title, value] : choices) {
        box->addItem(title, value);
    }
    if (!(form_.*member).isEmpty() && box->findData(form_.*member) < 0) { // such as --submit auto
        box->addItem(form_.*member, form_.*member);
    }
    box->setCurrentIndex(std::max(box->findData(form_.*member), 0));
    connect(box, &QComboBox::currentIndexChanged, this, [this, member, box] {
        form_.*member = box->currentData().toString();
        refresh();
    });
    return box;
}

QWidget* LaunchDialog::withBrowse(QLineEdit* path, bool folder) {
    auto* both = new QWidget;
    auto* row = new QHBoxLayout(both);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(path);
    auto* browse = new QPushButton("Browse…");
    browse->setAutoDefault(false);
    row->addWidget(browse);
    both->setFocusProxy(path);
    browseButtons_.append(browse);
    connect(browse, &QPushButton::clicked, this, [this, path, folder] {
        auto* picker = new QFileDialog(this, folder ? "Folder" : "Program", form_.folder);
        picker->setAttribute(Qt::WA_DeleteOnClose);
        picker->setFileMode(folder ? QFileDialog::Directory : QFileDialog::ExistingFile);
        connect(picker, &QFileDialog::fileSelected, path, &QLineEdit::setText);
        picker->open();
    });
    return both;
}

void LaunchDialog::refresh() {
    const auto launch = toLaunch(form_);
    const bool remote = !form_.host.trimmed().isEmpty();
    const bool submitted = !form_.scheduler.isEmpty();
    bool typedWrong = false;
    for (const auto& [member, edit] : std::as_const(fields_)) {
        // A field that is still empty is not a mistake yet.
        const bool wrong = !launch && launch.error().field == member && !edit->text().isEmpty();
        typedWrong = typedWrong || wrong;
        edit->setStyleSheet(wrong ? "QLineEdit { background: " + color::errorPaper.name() + "; }"
                                  : QString());
        if (member == &LaunchForm::nodes || member == &LaunchForm::time || member == &LaunchForm::partition ||
            member == &LaunchForm::account) {
            edit->setEnabled(submitted);
        } else if (member == &LaunchForm::ranks) {
            edit->setEnabled(submitted || !form_.wholeLine);
        } else if (member == &LaunchForm::remoteRankdbg) {
            edit->setEnabled(remote);
        } else if (member == &LaunchForm::folder) {
            edit->setPlaceholderText(remote ? "The home folder on the host" : QDir::currentPath());
        } else if (member == &LaunchForm::arguments || member == &LaunchForm::line) {
            programRows_->setRowVisible(edit, form_.wholeLine == (member == &LaunchForm::line));
        }
    }
    programRows_->setRowVisible(programRow_, !form_.wholeLine);
    for (auto* browse : std::as_const(browseButtons_)) {
        browse->setEnabled(!remote);
    }
    command_->setPlainText(launch ? text(commandLine(*launch)) : QString());
    problem_->setText(launch ? QString() : launch.error().message);
    problem_->setStyleSheet("color: " + (typedWrong ? color::danger : color::muted).name());
    launch_->setEnabled(launch.has_value());
}

void LaunchDialog::submit() {
    refresh(); // the program may have gone since the last key
    if (const auto launch = toLaunch(form_)) {
        // The next window may be started in another folder, where a relative path means something else.
        auto remembered = form_;
        if (launch->host.empty()) {
            remembered.folder = QDir(text(launch->folder)).absolutePath();
        }
        saveLastForm(remembered);
        accept();
        Q_EMIT launched(*launch);
    }
}

} // namespace rankdbg::gui
