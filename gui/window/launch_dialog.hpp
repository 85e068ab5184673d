// Asks what to debug and where. It shows the exact command, and a mistake beside the field that has it.
#pragma once

#include "gui/client/launch_form.hpp"

#include <QDialog>

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;

namespace rankdbg::gui {

class LaunchDialog : public QDialog {
    Q_OBJECT
public:
    // With `replacesJob`, the dialog says that launching ends the job that is being debugged.
    LaunchDialog(QWidget* parent, LaunchForm form, bool replacesJob);

Q_SIGNALS:
    void launched(const rankdbg::gui::Launch& launch);

private:
    using Choices = QList<std::pair<QString, QString>>; // title and value

    QWidget* programBox();
    QWidget* placeBox();
    QWidget* debuggerBox();
    QLineEdit* field(FormField member, const char* name, const QString& hint);
    QComboBox* choice(FormField member, const char* name, const Choices& choices);
    QWidget* withBrowse(QLineEdit* path, bool folder);
    void refresh();
    void submit();

    LaunchForm form_;
    QList<std::pair<FormField, QLineEdit*>> fields_;
    QList<QPushButton*> browseButtons_;
    QFormLayout* programRows_ = nullptr;
    QWidget* programRow_ = nullptr;
    QPlainTextEdit* command_;
    QLabel* problem_;
    QPushButton* launch_ = nullptr;
};

} // namespace rankdbg::gui
