// The fields of the start page. It shows those that the chosen way of starting needs, and fills in what
// the machine offers: its schedulers, their partitions and the user's running jobs.
#pragma once

#include "gui/launch/launch_form.hpp"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QGridLayout;
class QLabel;
class QLineEdit;
class QTabBar;
class QTreeWidget;

namespace rankdbg::gui {

class LaunchPanel : public QWidget {
    Q_OBJECT
public:
    explicit LaunchPanel(const std::string& rankdbg);

    [[nodiscard]] const LaunchForm& form() const { return form_; }
    void setForm(const LaunchForm& form);
    // Marks the field, unless it is still empty: that is not a mistake yet. Returns whether it did.
    bool markWrong(FormField field);
    // Half a host's name may be another host's, so nothing is asked of it yet.
    [[nodiscard]] bool typingHost() const { return typingHost_; }

Q_SIGNALS:
    void changed();
    void submitted();

protected:
    void showEvent(QShowEvent* shown) override;

private:
    struct Field {
        FormField member;
        QList<QWidget*> parts; // all that is hidden with it
        QLineEdit* edit = nullptr;
        QComboBox* choice = nullptr;
        QWidget* browse = nullptr;
        QCheckBox* box = nullptr;
    };
    enum Width { Left, Right, Whole };

    void addFields();
    void place(Field field, const QString& caption, QWidget* widget, Width width);
    void addText(FormField member, const QString& caption, const QString& hint, Width width,
                 bool browsed = false);
    QComboBox* addChoice(FormField member, const QString& caption,
                         const QList<std::pair<QString, QString>>& choices, Width width);
    void addChecks();
    void addPartitions();
    void addJobs();
    void bind(FormField member, QLineEdit* edit, const QString& hint);
    void browse(FormField member, QLineEdit* edit);
    void refresh();
    void askSite();
    void showSite();

    LaunchForm form_;
    QList<Field> fields_;
    QTabBar* modes_;
    QGridLayout* grid_;
    int row_ = 0;
    QComboBox* partitions_ = nullptr;
    QTreeWidget* jobs_ = nullptr;
    QLabel* siteNote_;
    Probe probe_;
    QList<QJsonObject> site_;
    std::optional<QString> siteOf_; // the machine that site_ is of
    bool typingHost_ = false;
    bool setting_ = false;
};

} // namespace rankdbg::gui
