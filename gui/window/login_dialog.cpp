#include "gui/window/login_dialog.hpp"

#include "gui/look/widgets.hpp"
#include "gui/session/wording.hpp"

#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QLineEdit>
#include <QVBoxLayout>

namespace rankdbg::gui {
namespace {

void showQuestion(Session& session, QWidget* window, const event::Question& question) {
    auto* dialog = named(new QDialog(window), "login");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Log in to " + text(session.launch().host));
    auto* label = named(new QLabel(text(question.text).trimmed()), "loginQuestion");
    label->setTextFormat(Qt::PlainText); // the host chooses these words
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* field = named(new QLineEdit, "loginAnswer");
    field->setEchoMode(question.secret ? QLineEdit::Password : QLineEdit::Normal);
    field->setMinimumWidth(40 * field->fontMetrics().averageCharWidth());
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* column = new QVBoxLayout(dialog);
    column->addWidget(label);
    column->addWidget(field);
    column->addWidget(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(
        dialog, &QDialog::finished, &session, [&session, field, number = question.number](int result) {
            session.answer(number, result == QDialog::Accepted ? std::optional(field->text().toStdString())
                                                               : std::nullopt);
        });
    QObject::connect(&session, &Session::progressed, dialog, [&session, dialog, alive = session.alive()] {
        if (session.alive() != alive) { // whoever asked is gone
            dialog->deleteLater();
        }
    });
    dialog->open();
    field->setFocus();
}

} // namespace

void askLoginQuestions(Session& session, QWidget* window) {
    QObject::connect(&session, &Session::received, window, [&session, window](const Event& event) {
        if (const auto* question = std::get_if<event::Question>(&event)) {
            qDeleteAll(window->findChildren<QDialog*>("login"));
            showQuestion(session, window, *question);
        }
    });
}

} // namespace rankdbg::gui
