#include "gui/source/file_picker.hpp"

#include "gui/look/widgets.hpp"
#include "gui/models/source_rows.hpp"
#include "gui/session/background.hpp"
#include "gui/session/wording.hpp"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QLineEdit>
#include <QTreeView>

namespace rankdbg::gui {
namespace {

class PlacePicker : public QDialog {
public:
    PlacePicker(QWidget* parent, const QString& title, std::function<void(const Place&)> chosen)
        : QDialog(parent), model_(new TreeModel({"Name", "Is", "Where"})),
          list_(named(makeTree(model_, {}), "files")), status_(named(mutedLabel(), "pickerStatus")),
          chosen_(std::move(chosen)) {
        setObjectName("filePicker");
        setAttribute(Qt::WA_DeleteOnClose);
        setWindowTitle(title);
        const int digit = fontMetrics().horizontalAdvance('0');
        resize(104 * digit, 26 * fontMetrics().height());
        model_->setParent(this);
        list_->setFrameShape(QFrame::StyledPanel);
        list_->setRootIsDecorated(false);
        list_->setColumnWidth(0, 36 * digit);
        list_->setColumnWidth(1, 33 * digit);
        status_->setWordWrap(true);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
        auto* column = new QVBoxLayout(this);
        for (auto* widget : QList<QWidget*>{list_, status_, buttons}) {
            column->addWidget(widget);
        }
        connect(list_, &QTreeView::doubleClicked, this, &PlacePicker::choose);
        connect(buttons, &QDialogButtonBox::accepted, this, &PlacePicker::choose);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    }

    void showRows(TreeRows rows, const QString& status) {
        model_->setRows(std::move(rows));
        list_->setCurrentIndex(model_->index(0, 0, {}));
        status_->setText(status);
    }

    void searchIn(ProgramFiles& files) {
        files_ = &files;
        filter_ = named(filterField("Some letters of a file, a function or a module; or FILE:LINE", list_),
                        "filter");
        static_cast<QBoxLayout*>(layout())->insertWidget(0, filter_);
        filter_->setFocus();
        status_->setText("Reading the program…");
        busy_ = true;
        connect(filter_, &QLineEdit::textChanged, this, &PlacePicker::search);
        files.askShared(command::ListFiles{}, this, [this](const client::SharedResult& result) {
            listed_ = result;
            busy_ = false;
            search();
        });
    }

private:
    // One search at a time, so that fast typing over a slow connection builds no queue.
    void search() {
        if (busy_ || !listed_->ok) {
            status_->setText(busy_ ? status_->text() : failureOf(*listed_));
            return;
        }
        busy_ = true;
        const auto typed = filter_->text().trimmed().toStdString();
        files_->askShared(command::FindSymbols{typed, typed.empty() ? 0 : 100}, this,
                          [this, typed](const client::SharedResult& found) {
                              const auto rank = [typed, found, listed = listed_] {
                                  return std::make_shared<TreeRows>(
                                      likeliestPlaces(typed, client::replyOf<reply::Files>(*listed).paths,
                                                      client::replyOf<reply::Symbols>(*found).symbols));
                              };
                              inBackground(this, rank, [this, typed](const std::shared_ptr<TreeRows>& rows) {
                                  const auto total = counted(
                                      std::ssize(client::replyOf<reply::Files>(*listed_).paths), "file");
                                  const QString status =
                                      rows->size() == 0 ? "Nothing in the program's " + total + " matches."
                                                        : "The program has " + total + '.';
                                  showRows(std::move(*rows), status);
                                  busy_ = false;
                                  if (typed != filter_->text().trimmed().toStdString()) {
                                      search();
                                  } else if (std::exchange(accepted_, false)) {
                                      choose();
                                  }
                              });
                          });
    }

    // Enter may come before the rows of what was typed.
    void choose() {
        accepted_ = busy_;
        if (const auto place = busy_ ? std::nullopt : model_->placeAt(list_->currentIndex())) {
            accept();
            chosen_(*place);
        }
    }

    TreeModel* model_;
    QTreeView* list_;
    QLabel* status_;
    QLineEdit* filter_ = nullptr;
    std::function<void(const Place&)> chosen_;
    ProgramFiles* files_ = nullptr;
    client::SharedResult listed_;
    bool busy_ = false;
    bool accepted_ = false;
};

} // namespace

void pickSourceFile(QWidget* parent, Session& session, const std::function<void(const Place&)>& chosen) {
    auto* picker = new PlacePicker(parent, "Open a File or a Function", chosen);
    picker->searchIn(session.files());
    picker->open();
}

void pickAmong(QWidget* parent, const QString& name, const std::vector<SourceSymbol>& symbols,
               const std::function<void(const Place&)>& chosen) {
    auto* picker = new PlacePicker(parent, "Go to the Definition of " + name, chosen);
    picker->showRows(likeliestPlaces({}, {}, symbols), "Several things are called " + name + '.');
    picker->open();
}

} // namespace rankdbg::gui
