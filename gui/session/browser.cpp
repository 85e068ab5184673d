#include "gui/session/browser.hpp"

#include "gui/session/wording.hpp"

namespace rankdbg::gui {

Browser::Browser(Launch launch, const std::string& rankdbg, QObject* parent)
    : QObject(parent), client_(process_, {[this](const Event& event) {
                                   if (const auto* notice = std::get_if<event::Notice>(&event)) {
                                       complaint_ = text(notice->text);
                                   } else if (std::holds_alternative<event::Question>(event)) {
                                       Q_EMIT asked(event);
                                   }
                               }}) {
    connect(&process_, &ServeProcess::received, this,
            [this](const std::shared_ptr<const Event>& event) { client_.receive(event); });
    connect(&process_, &ServeProcess::complained, this,
            [this](const QString& line) { complaint_ = complaint_.isEmpty() ? line : complaint_; });
    connect(&process_, &ServeProcess::closed, this, [this] {
        Q_EMIT ending();
        client_.closed();
        deleteLater();
    });
    launch.remoteGrace.clear(); // it has no job to keep
    launch.arguments.insert(launch.arguments.begin(), "--browse");
    client_.opened();
    process_.open(sessionCommandFor(launch, rankdbg), launch.host.empty() ? launch.folder : "");
}

Browser::~Browser() {
    client_.quit();
}

} // namespace rankdbg::gui
