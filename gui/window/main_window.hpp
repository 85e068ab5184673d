// Owns the session, and shows either the start page or the job. It closes only once the job is gone.
#pragma once

#include "gui/launch/launch_form.hpp"
#include "gui/session/program_memory.hpp"

#include <QMainWindow>

class QStackedWidget;

namespace rankdbg::gui {

class StartPage;
class ToolBar;
class Workspace;

class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    // `rankdbg` is the program that serves the sessions on this machine.
    explicit MainWindow(const std::string& rankdbg);
    ~MainWindow() override;

    // Starts at once if the launch has arguments, and shows the start page with the form if not.
    void begin(const Launch& launch, LaunchForm form);
    // Ends the job without asking.
    void closeNow();
    [[nodiscard]] Session& session() { return session_; }

Q_SIGNALS:
    void closed();

protected:
    void closeEvent(QCloseEvent* closing) override;

private:
    void addJobMenu(ToolBar& bar);
    void endJob();
    void saveReport();
    void showStartPage();
    void showProgress();
    void askBeforeClosing();

    Session session_;
    ProgramMemory memory_;
    QStackedWidget* pages_;
    StartPage* start_;
    Workspace* workspace_;
    bool closing_ = false;
    bool closeWhenDetached_ = false;
};

} // namespace rankdbg::gui
