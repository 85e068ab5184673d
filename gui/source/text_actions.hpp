// What the user can do with a name in the source: see its value, watch it, draw it, or look for it.
#pragma once

#include "gui/session/inspector.hpp"
#include "syntax/designator_at.hpp"

namespace rankdbg::gui {

class SourceEditor;
class SourceView;
class ValuePopup;

// Those that are public act at the cursor.
class TextActions : public QObject {
    Q_OBJECT
public:
    TextActions(Session& session, Inspector& inspector, SourceView& view);

    void showValue();
    void watch();
    void viewAsArray();
    void goToDefinition();
    void findInFiles();

Q_SIGNALS:
    void arrayRequested(const QString& expression, bool beside);
    void searchRequested(const QString& text, bool isName);

private:
    [[nodiscard]] std::optional<syntax::Designator> atCursor() const;
    void showMenu(SourceEditor* editor, const QPoint& globalPoint);

    Session* session_;
    SourceView* view_;
    ValuePopup* popup_;
};

} // namespace rankdbg::gui
