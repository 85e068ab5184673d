#include "gui/window/launch_panel.hpp"

#include "base/text.hpp"
#include "gui/look/icons.hpp"
#include "gui/look/widgets.hpp"
#include "gui/session/wording.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QShowEvent>
#include <QTabBar>
#include <QTreeWidget>

namespace rankdbg::gui {
namespace {

using Form = LaunchForm;

const char* nameOf(FormField member) {
    // "ranks" is the list of a running job's.
    return member == &Form::ranks ? "rankCount"
                                  : std::ranges::find(formFields(), member, &NamedField::field)->name;
}

void choose(QComboBox* box, const QString& value) {
    if (box->findData(value) < 0) { // such as a scheduler that the site has added
        box->addItem(schedulerName(value.toStdString()), value);
    }
    box->setCurrentIndex(box->findData(value));
}

} // namespace

LaunchPanel::LaunchPanel(const std::string& rankdbg)
    : modes_(named(new QTabBar, "mode")), grid_(new QGridLayout), siteNote_(named(mutedLabel(), "siteNote")),
      probe_(rankdbg) {
    for (const auto& [title, mode] : {std::pair{"Run Here", "run"},
                                      {"Submit to a Scheduler", "submit"},
                                      {"Attach to a Job", "attach"},
                                      {"Open Core Files", "cores"},
                                      {"Open a Report", "report"}}) {
        modes_->setTabData(modes_->addTab(title), mode);
    }
    modes_->setUsesScrollButtons(false);
    modes_->setStyleSheet("QTabBar::tab { padding: 8px 10px 6px; }");
    siteNote_->setWordWrap(true);
    siteNote_->setMaximumHeight(2 * fontMetrics().lineSpacing());
    siteNote_->setAlignment(Qt::AlignTop);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(12);
    column->addWidget(modes_);
    column->addLayout(grid_);
    grid_->setSpacing(6);
    grid_->setColumnMinimumWidth(0, 12 * fontMetrics().horizontalAdvance('0'));
    grid_->setColumnMinimumWidth(2, 14 * fontMetrics().horizontalAdvance('0'));
    grid_->setColumnStretch(1, 1);
    grid_->setColumnStretch(3, 1);
    addFields();
    grid_->addWidget(siteNote_, ++row_, 1, 1, 3);

    connect(modes_, &QTabBar::currentChanged, this, [this](int tab) {
        form_.mode = modes_->tabData(tab).toString();
        siteOf_ = form_.mode == "attach" ? std::nullopt : siteOf_; // jobs come and go
        refresh();
    });
    setForm({});
}

void LaunchPanel::addFields() {
    addText(&Form::host, "&Host", "This machine, or [USER@]HOST through ssh", Left);
    addText(&Form::remoteRankdbg, "rankdbg there", "The one on the host's PATH", Right);
    addText(&Form::remoteGrace, "Reconnect for", "Seconds; else a drop ends the job", Left);
    addText(&Form::folder, "&Folder", {}, Whole, true);
    addChoice(&Form::starter, "Start &with",
              {{"A program", "program"}, {"My own launch line", "line"}, {"My own batch script", "script"}},
              Left);
    addText(&Form::launcher, "La&uncher", "The one of the program's MPI", Right);
    addText(&Form::program, "&Program", "./solver", Whole, true);
    addText(&Form::line, "Launch l&ine", "mpirun -n 4 ./solver in.nml", Whole);
    addText(&Form::script, "Scr&ipt", "job.sh", Whole, true);
    addText(&Form::arguments, "&Arguments", {}, Whole);
    addText(&Form::cores, "&Core files", "core.*", Whole, true);
    addText(&Form::report, "Re&port", "report.json, from --report", Whole, true);
    addText(&Form::ranks, "Ranks", "As the line or the script says", Left);
    addText(&Form::nodes, "&Nodes", "As many as needed", Right);
    addChoice(&Form::scheduler, "S&cheduler",
              {{"The one that is installed", "auto"},
               {"Slurm", "slurm"},
               {"Grid Engine", "gridengine"},
               {"PBS", "pbs"},
               {"LSF", "lsf"}},
              Left);
    addPartitions();
    addText(&Form::time, "&Time limit", {}, Left);
    addText(&Form::account, "Account", "The default", Right);
    addText(&Form::ranksPerNode, "Ranks a node", "As many as fit", Left);
    addText(&Form::threads, "Threads a rank", "1", Right);
    addText(&Form::memory, "Memory a node", "The default, or such as 16G", Left);
    addText(&Form::gpus, "GPUs a node", "None", Right);
    addText(&Form::qos, "QOS", "The default", Left);
    addText(&Form::environment, "&Environment", "NAME=VALUE …", Left);
    addText(&Form::modules, "&Modules", "Such as gcc openmpi", Right);
    addJobs();
    addText(&Form::job, "&Id", "A job's id, or the process id of mpirun", Left);
    addChoice(&Form::jobScheduler, "which is",
              {{"A scheduler's job", "auto"}, {"A launcher's process", "local"}}, Right);
    addChoice(&Form::stop, "&Breakpoints",
              {{"Stop every rank (all-stop)", "all"}, {"Stop those that hit them (single-stop)", "single"}},
              Left);
    addChoice(&Form::startAt, "First stop", {{"After MPI_Init", "init"}, {"At the start of main", "main"}},
              Right);
    addChecks();
    addText(&Form::runFolder, "Saved run", "A folder", Left, true);
    addText(&Form::tolerance, "Tolerance", "Exact; or such as 1e-12", Right);
    addText(&Form::suppress, "Ignore findings", "A file of suppressions", Left, true);
    addChoice(&Form::guardPage, "Guard page",
              {{"Above each block", "above"}, {"Below each block", "below"}, {"None", "none"}}, Right);
    addText(&Form::options, "More &options", "Any others of rankdbg, such as --gdb PATH", Whole);
}

void LaunchPanel::place(Field field, const QString& caption, QWidget* widget, Width width) {
    auto* label = new QLabel(caption);
    label->setBuddy(widget);
    label->setAlignment(Qt::AlignRight | (widget == jobs_ ? Qt::AlignTop : Qt::AlignVCenter));
    widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed); // equal halves, whatever is in them
    row_ += width == Right ? 0 : 1;
    grid_->addWidget(label, row_, width == Right ? 2 : 0);
    grid_->addWidget(widget, row_, width == Right ? 3 : 1, 1, width == Whole ? 3 : 1);
    field.parts = {label, widget};
    fields_.append(field);
}

void LaunchPanel::bind(FormField member, QLineEdit* edit, const QString& hint) {
    edit->setObjectName(nameOf(member));
    edit->setPlaceholderText(hint);
    const bool namesMachine = member == &Form::host || member == &Form::remoteRankdbg;
    connect(edit, &QLineEdit::textChanged, this, [this, member, namesMachine](const QString& value) {
        form_.*member = value;
        typingHost_ = namesMachine && !setting_ && !form_.host.isEmpty();
        refresh();
    });
    connect(edit, &QLineEdit::editingFinished, this, [this] {
        if (std::exchange(typingHost_, false)) {
            refresh();
        }
    });
    if (!namesMachine) {
        connect(edit, &QLineEdit::returnPressed, this, &LaunchPanel::submitted);
    }
}

void LaunchPanel::addText(FormField member, const QString& caption, const QString& hint, Width width,
                          bool browsed) {
    auto* edit = new QLineEdit;
    bind(member, edit, hint);
    if (!browsed) {
        place({.member = member, .edit = edit}, caption, edit, width);
        return;
    }
    auto* button = new QPushButton("Browse…");
    auto* both = controlRow({edit, button});
    both->layout()->setContentsMargins(0, 0, 0, 0);
    connect(button, &QPushButton::clicked, this, [this, member, edit] { browse(member, edit); });
    place({.member = member, .edit = edit, .browse = button}, caption, both, width);
}

QComboBox* LaunchPanel::addChoice(FormField member, const QString& caption,
                                  const QList<std::pair<QString, QString>>& choices, Width width) {
    auto* box = named(new QComboBox, nameOf(member));
    for (const auto& [title, value] : choices) {
        box->addItem(title, value);
    }
    connect(box, &QComboBox::currentIndexChanged, this, [this, member, box] {
        form_.*member = box->currentData().toString();
        if (member == &Form::starter && !setting_) { // a line or a script has its own number of ranks
            findChild<QLineEdit*>("rankCount")
                ->setText(form_.starter == "program" ? Form().ranks : QString());
        }
        refresh();
        if (member == &Form::scheduler) {
            if (!setting_ && partitions_->findText(form_.partition) >= 0) { // it is the last scheduler's
                partitions_->lineEdit()->clear();
            }
            showSite();
        }
    });
    place({.member = member, .choice = box}, caption, box, width);
    return box;
}

void LaunchPanel::addChecks() {
    auto* boxes = new QWidget;
    auto* row = new QHBoxLayout(boxes);
    row->setContentsMargins(0, 2, 0, 2);
    place({.member = &Form::checkMpi}, "Chec&ks", boxes, Whole);
    for (const auto& [member, title, tip] :
         {std::tuple{&Form::checkMpi, "MPI calls",
                     "Stop in the MPI call that is wrong: types, sizes, buffers, collectives and races"},
          {&Form::checkMemory, "Memory",
           "Stop at an overrun, a use after free or a bad free, and list leaks and the heap"},
          {&Form::saveRun, "Save this run", "Keep its messages as a reference for later runs"},
          {&Form::compareRun, "Compare with a saved run", "Stop where this run first differs"}}) {
        auto* box = named(new QCheckBox(title), nameOf(member));
        box->setToolTip(tip);
        row->addWidget(box);
        boxes->setFocusProxy(boxes->focusProxy() != nullptr ? boxes->focusProxy() : box);
        fields_.append({.member = member, .box = box});
        connect(box, &QCheckBox::toggled, this, [this, member = member](bool ticked) {
            form_.*member = ticked ? "yes" : "";
            if (ticked && (member == &Form::saveRun || member == &Form::compareRun)) {
                findChild<QCheckBox*>(member == &Form::saveRun ? "compareRun" : "saveRun")->setChecked(false);
            }
            refresh();
        });
    }
    row->addStretch();
}

void LaunchPanel::addPartitions() {
    partitions_ = named(new QComboBox, "partitions");
    partitions_->setEditable(true);
    partitions_->setInsertPolicy(QComboBox::NoInsert);
    bind(&Form::partition, partitions_->lineEdit(), "The default");
    place({.member = &Form::partition, .edit = partitions_->lineEdit()}, "Partition, queue", partitions_,
          Right);
}

void LaunchPanel::addJobs() {
    jobs_ = named(new QTreeWidget, "jobs");
    jobs_->setHeaderLabels({"Id", "Started by", "What"});
    jobs_->setRootIsDecorated(false);
    jobs_->setStyleSheet("QTreeView::item { padding: 2px 0; }");
    jobs_->setFixedHeight(12 * fontMetrics().height());
    place({.member = &Form::job}, "Your jobs", jobs_, Whole);
    auto* again = named(new QPushButton(icon(Glyph::Again), "Look Again"), "lookAgain");
    grid_->addWidget(again, ++row_, 3, Qt::AlignRight);
    fields_.back().parts.append(again);
    connect(again, &QPushButton::clicked, this, [this] {
        siteOf_.reset();
        askSite();
    });
    connect(jobs_, &QTreeWidget::itemSelectionChanged, this, [this] {
        for (const auto* item : jobs_->selectedItems()) {
            auto form = form_;
            form.job = item->text(0);
            form.jobScheduler = item->data(1, Qt::UserRole).toString();
            setForm(form);
        }
    });
    connect(jobs_, &QTreeWidget::itemActivated, this, &LaunchPanel::submitted);
}

void LaunchPanel::browse(FormField member, QLineEdit* edit) {
    auto* picker = new QFileDialog(this, "Choose", form_.folder);
    picker->setAttribute(Qt::WA_DeleteOnClose);
    picker->setFileMode(member == &Form::folder || member == &Form::runFolder ? QFileDialog::Directory
                        : member == &Form::cores                              ? QFileDialog::ExistingFiles
                                                                              : QFileDialog::ExistingFile);
    connect(picker, &QFileDialog::filesSelected, edit, [member, edit](const QStringList& paths) {
        QStringList words;
        for (const auto& path : paths) {
            words.append(member == &Form::cores ? text(shellQuote(path.toStdString())) : path);
        }
        edit->setText(words.join(' '));
    });
    picker->open();
}

void LaunchPanel::setForm(const LaunchForm& form) {
    setting_ = true;
    for (const auto& field : std::as_const(fields_)) {
        if (field.edit != nullptr) {
            field.edit->setText(form.*field.member);
        } else if (field.choice != nullptr) {
            choose(field.choice, form.*field.member);
        } else if (field.box != nullptr) {
            field.box->setChecked(!(form.*field.member).isEmpty());
        }
    }
    for (int tab = 0; tab < modes_->count(); ++tab) {
        if (modes_->tabData(tab) == form.mode) {
            modes_->setCurrentIndex(tab);
        }
    }
    setting_ = typingHost_ = false;
    refresh();
}

bool LaunchPanel::markWrong(FormField member) {
    bool marked = false;
    for (const auto& field : std::as_const(fields_)) {
        if (field.edit != nullptr) {
            const bool wrong = field.member == member && !field.edit->text().isEmpty();
            setTone(field.edit, wrong ? "wrong" : "");
            marked = marked || wrong;
        }
    }
    return marked;
}

void LaunchPanel::showEvent(QShowEvent* shown) {
    if (shown->spontaneous()) {
        return;
    }
    siteOf_.reset();
    refresh();
    for (const auto& field : std::as_const(fields_)) {
        const bool isSubject = field.member == &Form::program || field.member == &Form::line ||
                               field.member == &Form::script || field.member == &Form::report;
        if (isSubject && applies(form_, field.member)) {
            field.edit->setFocus();
        }
    }
}

void LaunchPanel::refresh() {
    if (setting_) {
        return;
    }
    const bool remote = !form_.host.trimmed().isEmpty();
    for (const auto& field : std::as_const(fields_)) {
        for (auto* part : field.parts) {
            part->setVisible(applies(form_, field.member));
        }
        if (field.browse != nullptr) {
            field.browse->setEnabled(!remote);
        }
        if (field.member == &Form::folder) {
            field.edit->setPlaceholderText(remote ? "The home folder on the host" : QDir::currentPath());
        } else if (field.member == &Form::time) {
            field.edit->setPlaceholderText(form_.starter == "script" ? "As the script says"
                                                                     : "Minutes, or H:M:S (30 minutes)");
        }
    }
    askSite();
    Q_EMIT changed();
}

void LaunchPanel::askSite() {
    const bool needed = form_.mode == "submit" || form_.mode == "attach";
    siteNote_->setVisible(needed && !siteNote_->text().isEmpty());
    const auto machine = toPlace({.host = form_.host, .remoteRankdbg = form_.remoteRankdbg});
    const auto name = form_.host.trimmed() + ' ' + form_.remoteRankdbg.trimmed();
    if (!needed || !isVisible() || typingHost_ || !machine || std::exchange(siteOf_, name) == name) {
        return;
    }
    site_.clear();
    showSite();
    siteNote_->setText("Asking the scheduler…");
    siteNote_->show();
    probe_.ask(*machine, "--site", [this](const QList<QJsonObject>& lines, const QString& complaint) {
        site_ = lines;
        showSite();
        // Beside the site's scheduler there may be the commands of one that is out of use.
        const bool answered =
            std::ranges::any_of(lines, [](const QJsonObject& line) { return line["type"] == "partition"; });
        const bool noJob = form_.mode == "attach" && jobs_->topLevelItemCount() == 0;
        siteNote_->setText((noJob ? "Found no running job of yours. " : "") +
                           (answered ? QString() : complaint));
        siteNote_->setToolTip(gui::toolTip(complaint));
        askSite();
    });
}

void LaunchPanel::showSite() {
    const auto typed = form_.partition;
    const QSignalBlocker quiet(partitions_->lineEdit());
    partitions_->clear();
    jobs_->clear();
    auto scheduler = form_.scheduler;
    for (const auto& line : std::as_const(site_)) {
        const auto own = line["scheduler"].toString();
        if (line["type"] == "scheduler") {
            scheduler = scheduler == "auto" ? own : scheduler; // they come in the order that "auto" tries
            for (auto* box : {findChild<QComboBox*>("scheduler"), findChild<QComboBox*>("jobScheduler")}) {
                if (box->findData(own) < 0) {
                    box->addItem(line["detail"].toString(), own);
                }
            }
        } else if (line["type"] == "partition" && own == scheduler) {
            partitions_->addItem(line["name"].toString());
            partitions_->setItemData(partitions_->count() - 1, gui::toolTip(line["detail"].toString()),
                                     Qt::ToolTipRole);
        } else if (line["type"] == "running-job") {
            auto* item =
                new QTreeWidgetItem(jobs_, {line["name"].toString(),
                                            own == "local" ? "A launcher" : schedulerName(own.toStdString()),
                                            line["detail"].toString().simplified()});
            item->setData(1, Qt::UserRole, own);
        }
    }
    partitions_->setCurrentIndex(partitions_->findText(typed));
    partitions_->lineEdit()->setText(typed);
}

} // namespace rankdbg::gui
