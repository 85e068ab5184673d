#include "agent/checks/inspection.hpp"

#include "agent/evaluation/fiber.hpp"
#include "base/text.hpp"
#include "io/files.hpp"
#include "symbols/source_file.hpp"
#include "values/storage.hpp"

namespace rankdbg::agent {
namespace {

// The text of the statement that a frame is at, or nothing without its source.
std::string statementAt(const symbols::Activation& activation, const Place& place) {
    const auto unit = activation.scopes().back().unit();
    const int line = place.line.value_or(0);
    if (unit.isFortran()) {
        const auto& statements =
            symbols::statementsOfFile(*activation.image().binary, unit, place.path.value_or(""));
        std::string text;
        for (const auto& statement : statements) {
            text += statement.line <= line && line <= statement.lastLine ? statement.text + ' ' : "";
        }
        return text;
    }
    const auto source = io::readFile(activation.image().binary->root + place.path.value_or("")).value_or("");
    const auto lines = split(source, '\n');
    std::string text;
    for (auto at = static_cast<std::size_t>(line) - 1; at < lines.size(); ++at) {
        text += std::string(lines[at]) + ' ';
        if (std::ranges::count(text, '(') <= std::ranges::count(text, ')')) {
            break;
        }
    }
    return text;
}

} // namespace

std::set<std::string> wordsOf(const std::string& statement) {
    auto text = toLower(statement);
    std::ranges::replace_if(text, std::not_fn(isNameChar), ' ');
    std::set<std::string> words;
    for (const auto word : split(text, ' ')) {
        if (!word.empty() && !isDigit(word.front()) && !word.starts_with("mpi_")) {
            words.emplace(word);
        }
    }
    return words;
}

std::uint64_t Inspection::number(const std::string& expression, int frame) const {
    const auto text = obtain(process.gdb.expressions.evaluate(
        {thread, frame}, "(unsigned long)(" + expression + ')', mi::Language::C));
    return std::strtoull(text.c_str(), nullptr, 0);
}

void Inspection::inFrame(int level,
                         const std::function<void(values::Objects&, const std::string&)>& work) const {
    if (!stack.placeAt(level).line || stack.isPythonAt(level)) {
        return;
    }
    GdbFrame frame(process, {thread, stack.gdbFrame(level)}, stack.pointAt(level),
                   isInnermost(stack.points(), stack.gdbFrame(level)));
    const symbols::Activation activation(program, *memory, frame);
    if (!activation.scopes().empty()) {
        values::Objects objects(activation, memory);
        work(objects, statementAt(activation, stack.placeAt(level)));
    }
}

std::optional<std::string> Inspection::nameOfBlock(symbols::Address block) const {
    constexpr int mostFrames = 8;
    std::optional<std::string> name;
    for (int level = 0; !name && level < std::min<int>(mostFrames, static_cast<int>(stack.frames().size()));
         ++level) {
        if (isLibraryHeader(stack.placeAt(level).path.value_or(""))) {
            continue;
        }
        inFrame(level, [&](values::Objects& objects, const std::string& statement) {
            for (const auto& storage : values::findStorage(objects, block, wordsOf(statement)).found) {
                name = !name && storage.named ? storage.name : name;
            }
        });
    }
    return name;
}

} // namespace rankdbg::agent
