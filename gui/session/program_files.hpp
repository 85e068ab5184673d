// The way to the program's source and symbols at any moment: through the job's session while there is one, so
// that a remote host asks for one login, and otherwise through a Browser.
#pragma once

#include "gui/session/browser.hpp"

#include <QPointer>

namespace rankdbg::gui {

class ProgramFiles : public QObject {
    Q_OBJECT
public:
    explicit ProgramFiles(std::string rankdbg) : rankdbg_(std::move(rankdbg)) {}

    // Another launch, with the client of its session if it has one.
    void open(const Launch& launch, client::Client* session);
    // The session takes no more requests. `reached`: it has answered, so its host lets the user in.
    void sessionEnded(bool reached);
    // The user has found a file that had moved, and so its neighbours.
    void located(const std::string& builtPath, const std::string& foundPath);
    // For the question of a Browser's ssh. False if there is no Browser.
    bool answer(int number, const std::optional<std::string>& text);

    // The reply comes at once, whatever the job waits for, and not at all once `receiver` is gone.
    template <class Kind>
    void ask(Kind command, QObject* receiver, client::ReplyHandler<Kind> reply) {
        askShared(std::move(command), receiver, client::withReply<Kind>(std::move(reply)));
    }
    void askShared(const Command& command, QObject* receiver, const client::ResultHandler& reply);

    // The lines that the user sees of a file, which may be older than the file.
    std::function<std::optional<Words>(const std::string& path)> shown = [](const std::string&) {
        return std::nullopt;
    };

Q_SIGNALS:
    void changed(); // another program, a new build of it, or new places of its files
    void asked(const rankdbg::Event& question);

private:
    client::Client& client();
    void tellMoves(client::Client& client) const;

    std::string rankdbg_;
    Launch launch_;
    client::Client* session_ = nullptr;
    QPointer<Browser> browser_;
    bool reached_ = true;
    int generation_ = 0;
};

} // namespace rankdbg::gui
