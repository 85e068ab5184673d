// Short questions to rankdbg before there is a session. It alone knows its options, its --config format,
// the site's schedulers and what it would submit.
#pragma once

#include "gui/launch/launch.hpp"

#include <QJsonObject>
#include <QPointer>
#include <QProcess>
#include <functional>
#include <optional>

namespace rankdbg::gui {

struct ReadOptions {
    struct Option {
        std::string name; // the long one, without dashes
        std::optional<std::string> value;
    };
    std::vector<Option> options; // with those of a --config file on this machine
    std::string action;          // "attach", "cores" or none
    Words words;                 // what follows
    QString config;              // all of it as a --config file
};

// Asks the rankdbg on this machine, which answers at once.
Result<ReadOptions> readOptions(const std::string& rankdbg, const Words& arguments);

// Asks the machine that a launch is for, without waiting. A new question drops the last.
// A probe's complaint if ssh has a question for the user.
inline constexpr const char* needsLogin =
    "The host cannot be asked before you log in. Starting the job will ask you to.";

class Probe : public QObject {
public:
    using Done = std::function<void(const QList<QJsonObject>& lines, const QString& complaint)>;

    explicit Probe(std::string rankdbg) : rankdbg_(std::move(rankdbg)) {}
    ~Probe() override;

    void ask(const Launch& launch, const std::string& option, Done done);
    void drop();

private:
    std::string rankdbg_;
    QPointer<QProcess> process_;
};

} // namespace rankdbg::gui
