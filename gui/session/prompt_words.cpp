#include "gui/session/prompt_words.hpp"

#include <QRegularExpression>
#include <vector>

namespace rankdbg::gui {

QString inWindowWords(QString message) {
    static const auto rules = [] {
        std::vector<std::pair<QRegularExpression, QString>> all;
        for (const auto& [pattern, words] : std::initializer_list<std::pair<const char*, const char*>>{
                 {R"(Use `interrupt` or `wait` first)", "Pause it first (F6)"},
                 {R"(`interrupt` and `where` show what)", "Pause them (F6) to see what"},
                 {R"(`interrupt` (?=[^.]*, then ask again))", "Pause "},
                 {R"(kept for `restart` until you quit)", "kept for Run Again until you end the job"},
                 {R"(and `restart`\.)", "and press Run Again."},
                 {R"(`restart` runs)", "Run Again runs"},
                 {R"(Otherwise `delete \d+`)", "Otherwise delete it"},
                 {R"(`undisplay \d+` removes it)", "Del removes it"},
                 {R"(; `list` shows the source)", ""},
                 {R"( `(info breakpoints|display)` lists them\.)", ""},
                 {R"(`info locals` lists this frame's variables; `up` goes to its caller)",
                  "Locals lists this frame's variables; Alt+Up goes to its caller"},
                 {R"(or go `up`)", "or go to its caller (Alt+Up)"},
                 {R"(Use `continue`)", "Use Continue (F5)"},
                 {R"(`continue( &)?`)", "Continue (F5)"},
                 {R"( If it has moved, say where to with .*--source-map\.)", ""},
                 {R"( Try `where`, `print` or `compare`\.)", ""},
                 {R"( It answers status, failures.*queues\.)", ""},
                 {R"(Start the session with --check-memory)", "Tick Memory under Checks on the start page"},
                 {R"(It needs --check-memory)", "It needs the check of memory"},
                 {R"(`findings` may say why)", "Findings may say why"},
                 {R"(use --start-at main)", "let the first stop be at the start of main"},
                 {R"(write p\[0\]@COUNT)", "give its extents under Shape"},
                 {R"(Name the data itself, or use `print`)", "A watch's menu can allow that"},
                 {R"(Use `quit`)", "Use End Job"},
                 {R"(`why`)", "Why Is It Stuck? (F8)"},
                 {R"(`where`)", "Parallel Stacks"}}) {
            all.emplace_back(QRegularExpression(pattern), words);
        }
        return all;
    }();
    if (message.contains('`') || message.contains('@') || message.contains(" --") ||
        message.contains("It answers")) {
        for (const auto& [pattern, words] : rules) {
            message.replace(pattern, words);
        }
    }
    return message;
}

} // namespace rankdbg::gui
