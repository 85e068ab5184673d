#include "cli/terminal/prompt.hpp"

#include "base/text.hpp"
#include "io/files.hpp"
#include "syntax/commands/command_parser.hpp"

#include <clocale>
#include <cwchar>
#include <histedit.h>

namespace rankdbg::cli {
namespace {

// What an empty line repeats, as in GDB. Not `continue`: a stray Enter would lose the stop.
std::string repetitionOf(std::string_view line) {
    const auto request = parseCommand(line);
    if (!request) {
        return {};
    }
    const auto* resume = std::get_if<command::Resume>(&request->command);
    if (resume != nullptr && (resume->motion == Motion::Next || resume->motion == Motion::Step ||
                              resume->motion == Motion::Stepi || resume->motion == Motion::Nexti)) {
        return std::string(line);
    }
    if (std::holds_alternative<command::Examine>(request->command)) {
        return request->ranks ? "on " + *request->ranks + " x" : "x";
    }
    return std::holds_alternative<command::List>(request->command) ? "list" : "";
}

// libedit asks us for each key, and we run the event loop until there is one. So events are shown while
// the user types, with no second thread.
class Prompt {
public:
    explicit Prompt(Driver& driver)
        : driver_(driver), keys_(driver.loop(), STDIN_FILENO, io::Watch::For::Reading) {
        (void)std::setlocale(LC_CTYPE, "");
        editor_ = ::el_init("rankdbg", stdin, stdout, stderr);
        history_ = ::history_init();
        ::history(history_, &entry_, H_SETSIZE, 1000);
        ::history(history_, &entry_, H_SETUNIQUE, 1);
        historyFile_ = io::stateDirectory("prompt")
                           .map([](const auto& folder) { return folder + "/history"; })
                           .value_or("");
        ::history(history_, &entry_, H_LOAD, historyFile_.c_str());
        ::el_set(editor_, EL_CLIENTDATA, this);
        ::el_set(editor_, EL_EDITOR, "emacs");
        ::el_set(editor_, EL_HIST, ::history, history_);
        ::el_set(
            editor_, EL_PROMPT, +[](EditLine* editor) { return of(editor).text_.data(); });
        ::el_wset(
            editor_, EL_GETCFN, +[](EditLine* editor, wchar_t* key) { return of(editor).readKey(*key); });
        ::el_set(
            editor_, EL_ADDFN, "complete", "Complete the word",
            +[](EditLine* editor, int) { return of(editor).complete(); });
        ::el_set(editor_, EL_BIND, "^I", "complete", nullptr);
        ::el_set(editor_, EL_BIND, "^R", "em-inc-search-prev", nullptr);
        ::el_set(editor_, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
        ::el_set(editor_, EL_BIND, "\\e[3~", "ed-delete-next-char", nullptr);
        ::el_source(editor_, nullptr);
        driver.onCtrlC([this] {
            lineCancelled_ = true;
            driver_.breakOff();
        });
        driver.loop().onSignal(SIGWINCH, [this] { ::el_resize(editor_); });
        driver.loop().onSignal(SIGCONT, [this] { afterSuspension(); });
    }

    ~Prompt() {
        for (const int signal : {SIGINT, SIGWINCH, SIGCONT}) {
            driver_.loop().onSignal(signal, [] {});
        }
        ::history_end(history_);
        ::el_end(editor_);
    }

    Prompt(const Prompt&) = delete;
    Prompt& operator=(const Prompt&) = delete;

    // Nothing at the end of input.
    std::optional<std::string> readLine(script::Reader& block) {
        constexpr std::size_t longestFocus = 24;
        const auto focus = driver_.target().focus();
        const auto ranks = focus.toString();
        text_ = "(rankdbg " +
                (ranks.size() <= longestFocus ? ranks : std::to_string(focus.size()) + " ranks") + ") ";
        driver_.console().endLine();
        for (const auto usual = text_;; (void)block.take()) { // Ctrl-C drops a block that was begun
            text_ = block.open() ? "> " : usual;
            lineCancelled_ = false;
            setEditing(true);
            int length = 0;
            const char* line = ::el_gets(editor_, &length);
            setEditing(false);
            if (line != nullptr && !lineCancelled_) {
                return remember(script::commandOf(line));
            }
            driver_.console().put("\n");
            if (!lineCancelled_) {
                return std::nullopt;
            }
        }
    }

private:
    static Prompt& of(EditLine* editor) {
        void* self = nullptr;
        ::el_get(editor, EL_CLIENTDATA, &self);
        return *static_cast<Prompt*>(self);
    }

    void setEditing(bool editing) {
        editing_ = editing;
        driver_.console().setRedraw(editing ? io::Callback([this] { ::el_set(editor_, EL_REFRESH); })
                                            : nullptr);
    }

    void afterSuspension() {
        if (editing_ && !inBackground()) { // the shell has reset the terminal
            ::el_set(editor_, EL_PREP_TERM, 0);
            ::el_set(editor_, EL_PREP_TERM, 1);
            ::el_set(editor_, EL_REFRESH);
        }
    }

    std::string remember(std::string line) {
        if (!line.empty()) {
            ::history(history_, &entry_, H_ENTER, line.c_str());
            ::history(history_, &entry_, H_SAVE, historyFile_.c_str());
        }
        return line;
    }

    // 1 for a key, 0 to end the line without one.
    int readKey(wchar_t& key) {
        std::mbstate_t state{};
        for (;;) {
            bool readable = false;
            keys_.once([&] { readable = true; });
            const bool goesOn = driver_.await([&] { return readable || lineCancelled_; });
            keys_.cancel();
            if (goesOn && inBackground()) { // the key is the shell's
                if (!driver_.awaitForeground()) {
                    return 0;
                }
                afterSuspension();
                continue;
            }
            char byte = 0;
            if (!goesOn || lineCancelled_ || ::read(STDIN_FILENO, &byte, 1) != 1) {
                return 0;
            }
            const auto used = std::mbrtowc(&key, &byte, 1, &state);
            if (used <= 1) {
                return 1;
            }
            state = used == static_cast<std::size_t>(-1) ? std::mbstate_t{} : state;
        }
    }

    unsigned char complete() {
        const LineInfo* line = ::el_line(editor_);
        const std::string text(line->buffer, line->cursor);
        auto asked = driver_.target().execute(Request{command::Complete{text}}, "complete");
        if (!driver_.await([&] { return asked.done(); })) {
            return CC_EOF;
        }
        const auto result = asked.take();
        const auto* listing = result.as<reply::Listing>();
        const auto names =
            listing != nullptr && listing->names ? *listing->names : std::vector<std::string>();
        if (names.empty()) {
            return CC_ERROR;
        }
        // They are sorted, so the first and the last differ most.
        const auto shared = std::ranges::mismatch(names.front(), names.back()).in1 - names.front().begin();
        const auto typed = text.size() - (text.find_last_of(command::Complete::separators) + 1);
        const auto addition = names.front().substr(typed, static_cast<std::size_t>(shared) - typed) +
                              (names.size() == 1 ? " " : "");
        if (addition.empty()) {
            driver_.console().put("\n");
            driver_.console().write(join(names, "  "));
        } else {
            ::el_insertstr(editor_, addition.c_str());
        }
        return CC_REFRESH;
    }

    Driver& driver_;
    io::Watch keys_;
    EditLine* editor_ = nullptr;
    History* history_ = nullptr;
    HistEvent entry_{};
    std::string historyFile_;
    std::string text_;
    bool editing_ = false;
    bool lineCancelled_ = false;
};

} // namespace

void runPrompt(Driver& driver) {
    Prompt prompt(driver);
    script::Reader reader;
    std::string repetition;
    while (driver.awaitForeground() && driver.await([] { return true; })) {
        const auto line = prompt.readLine(reader);
        if (!line) {
            return;
        }
        const auto command = line->empty() && !reader.open() ? repetition : *line;
        reader.feed(command);
        repetition = reader.open() ? "" : repetitionOf(command);
        if (!reader.open()) {
            driver.run(reader.take(), false, command);
        }
    }
}

} // namespace rankdbg::cli
