// What Fortran's names mean in one frame: block, procedure, host and module, each with its USE statements.
#pragma once

#include "symbols/activation.hpp"
#include "symbols/modules.hpp"

namespace rankdbg::symbols {

class Scope {
public:
    explicit Scope(const Activation& activation);

    [[nodiscard]] const Activation& activation() const { return activation_; }
    Modules& modules() { return modules_; }

    // What is visible, also through modules that the linker left out, and else what is anywhere.
    std::optional<Symbol> meaningOf(const std::string& name);
    // By the language's rules. Where two things could be meant it fails, and names both.
    std::optional<Symbol> visible(const std::string& name);
    // The last resort: a variable of a module that is not in use here, an external procedure, a global of C.
    std::optional<Symbol> anywhere(const std::string& name);
    // `owner::name`. A procedure's variable is that of its innermost call, from this frame outwards.
    std::optional<Symbol> inside(const std::string& owner, const std::string& name);
    // A type or an enumerator of C.
    std::optional<Symbol> declaredInC(const std::string& name);
    // Inside a function its name is its result, so a call needs this.
    std::optional<Symbol> procedure(const std::string& name);

    struct Local {
        std::string name;
        Symbol symbol;
        bool argument = false;
    };
    // The frame's own variables, without those that an inner one hides.
    std::vector<Local> locals();

private:
    struct Level {
        std::vector<Die> scopes; // a procedure's blocks and then itself, or a module
        const syntax::ScopingUnit* unit = nullptr;
        std::vector<const syntax::ScopingUnit*> constructs; // all of the procedure's, in the file's order
        Image image;

        [[nodiscard]] Symbol self() const;
    };

    void addLevel(std::vector<Die> scopes, const Image& image);
    [[nodiscard]] std::vector<Local> entitiesOf(const Level& level) const;
    static std::optional<std::pair<int, int>> constructOf(const Level& level, const Die& variable);
    [[nodiscard]] bool isHiddenIndex(const Level& level, const std::string& name) const;
    std::vector<Symbol> lookIn(const Level& level, const std::string& name);

    Activation activation_;
    Modules modules_;
    std::vector<Level> levels_; // innermost first
};

} // namespace rankdbg::symbols
