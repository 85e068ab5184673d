// Owns the session and lays out its views. The window closes only once the job is gone.
#pragma once

#include "gui/client/inspector.hpp"
#include "gui/client/launch_form.hpp"

#include <QMainWindow>

namespace rankdbg::gui {

class Banner;
class SourceView;

class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    // `rankdbg` is the program that serves the sessions on this machine.
    explicit MainWindow(const std::string& rankdbg);
    ~MainWindow() override;

    // Starts at once if there are arguments, and asks for them if not.
    void begin(const Launch& launch);
    [[nodiscard]] const Session& session() const { return session_; }

Q_SIGNALS:
    void closed();

protected:
    void closeEvent(QCloseEvent* closing) override;

private:
    void addCentre();
    void addSessionActions(QToolBar& bar);
    void addRunActions(QToolBar& bar);
    void addDocks();
    void editLaunch();
    void showLaunchDialog(const LaunchForm& form);
    void showProgress();

    Session session_;
    Inspector inspector_;
    Banner* banner_;
    SourceView* source_;
    bool closing_ = false;
};

} // namespace rankdbg::gui
