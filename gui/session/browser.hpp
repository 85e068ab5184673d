// A session without a job, which reads the program's files while there is no other: before the first run, and
// after the last.
#pragma once

#include "client/client.hpp"
#include "gui/session/serve_process.hpp"

namespace rankdbg::gui {

class Browser : public QObject {
    Q_OBJECT
public:
    // It deletes itself when its process has ended.
    Browser(Launch launch, const std::string& rankdbg, QObject* parent);
    ~Browser() override;

    client::Client& client() { return client_; }
    // Why it has ended, as far as it has said.
    [[nodiscard]] const QString& complaint() const { return complaint_; }

Q_SIGNALS:
    void asked(const rankdbg::Event& question); // by ssh
    void ending();

private:
    ServeProcess process_;
    client::Client client_;
    QString complaint_;
};

} // namespace rankdbg::gui
