#include "values/generated/programs.hpp"

#include "values/generated/expressions.hpp"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace rankdbg::test {
namespace {

using Words = std::vector<std::string>;
using enum Sort;

std::string typeOf(Sort sort, int kind) {
    static const Words names = {"integer", "real", "complex", "logical", "character"};
    return fmt::format("{}({})", names.at(static_cast<std::size_t>(sort)), kind);
}

// `show(x)` writes a line such as `real 8 2 2 3|1.5|...`: type, kind or length, rank, extents, elements.
std::string showModule() {
    std::string names;
    std::string bodies;
    const std::vector<std::pair<Sort, std::vector<int>>> kinds = {{Integer, {1, 2, 4, 8}},
                                                                  {Real, {4, 8, 10, 16}},
                                                                  {Complex, {4, 8, 10, 16}},
                                                                  {Logical, {1, 4}},
                                                                  {Character, {1}}};
    for (const auto& [sort, all] : kinds) {
        for (const int kind : all) {
            for (const std::string bounds : {"", "(:)", "(:,:)"}) {
                const auto type = typeOf(sort, kind);
                const auto name = fmt::format("show_{}_{}_{}", type.substr(0, 4), kind, bounds.size());
                names += "module procedure " + name + '\n';
                bodies += fmt::format("subroutine {}(x)\n{} :: x{}\nwrite (7, '(a, *(1x, i0))', "
                                      "advance='no') '{}', {}(x), shape(x)\n"
                                      "write (7, '(*(:, \"|\", {}))') {}\nend subroutine\n",
                                      name, sort == Character ? "character(*)" : type, bounds,
                                      type.substr(0, type.find('(')), sort == Character ? "len" : "kind",
                                      sort == Real || sort == Complex ? "es50.36e4" : "g0",
                                      sort == Real      ? "real(x, 16)"
                                      : sort == Complex ? "cmplx(x, kind=16)"
                                                        : "x");
            }
        }
    }
    return fmt::format("module showing\ninteger :: stops = 0\ninterface show\n{}end interface\ncontains\n{}"
                       "subroutine checkpoint\nstops = stops + 1\nend subroutine\nend module\n",
                       names, bodies);
}

class ProgramWriter {
public:
    explicit ProgramWriter(unsigned seed) : dice_(seed), seed_(seed) {
        for (const auto sort : {Integer, Real, Complex, Logical, Character}) {
            addModuleVariable(sort, 2);
            addModuleVariable(sort, dice_.between(0, 1));
            addDummy(sort);
        }
        addParameters();
        addComponents();
    }

    [[nodiscard]] std::string base() const {
        return fmt::format("module base{0}\nimplicit none\ninteger, parameter :: wp = "
                           "8\n{1}contains\nsubroutine fill\n{2}end subroutine\nend module\n"
                           "module other{0}\nprivate\n{3}end module\n",
                           seed_, declarations_, filling_, decoys_);
    }

    [[nodiscard]] std::string middle() const {
        return fmt::format("module middle{0}\nuse base{0}{1}\nend module\n", seed_, renames_);
    }

    std::string kernel(std::vector<std::string>& expressions, int count) {
        // A construct before the one in use has the same names, and must not be seen.
        const auto local = fresh(dice_.chance(50) ? Integer : Real, 0);
        const auto hidden =
            fmt::format("block\ninteger :: {0}\n{0} = 99\nstops = stops + {0}\nend block\n", local.name);
        auto body = fmt::format("{} = {}\n{}", local.name, data(local), hidden);
        auto opening = std::string();
        entities_.push_back(local);
        const bool associates = dice_.chance(50);
        if (associates) {
            const auto whole = entities_.front();
            opening = fmt::format("associate (row => {}({}, :))\n", whole.name, whole.lowers[0] + 1);
            entities_.push_back({"row", whole.sort, whole.kind, {1}});
        }
        ExpressionWriter writer(dice_, entities_);
        std::string shown;
        while (std::ssize(expressions) < count) {
            shown += "call show(" + expressions.emplace_back(writer.any()) + ")\n";
        }
        shown = opening + "call checkpoint\n" + shown + (associates ? "end associate\n" : "");
        const bool internal = dice_.chance(25);
        // What a procedure never uses has no bounds, so each dummy is used once.
        return fmt::format(
            "module kernel{0}\nuse other{0}\ncontains\nsubroutine run(lo, {1})\nuse showing\nuse "
            "middle{0}{2}\n"
            "implicit none\ninteger, intent(in) :: lo\ninteger :: n\n{3}{4} :: {5}\n{6}{7}{8}end subroutine\n"
            "subroutine start{0}\nuse base{0}\n{9}call fill\n{10}call run(-2, {11})\nend subroutine\nend "
            "module\n",
            seed_, fmt::join(dummies_, ", "), dice_.chance(50) ? ", only: wp" + listed_ : secondRenames_,
            dummyDeclarations_, typeOf(local.sort, local.kind), local.name, uses_, body,
            internal ? "call inner\ncontains\nsubroutine inner\n" + shown + "end subroutine\n" : shown,
            actualDeclarations_, actualFilling_, fmt::join(actuals_, ", "));
    }

private:
    Entity fresh(Sort sort, int rank) {
        static const std::vector<std::vector<int>> kinds = {
            {1, 2, 4, 4, 8}, {4, 8, 8, 10, 16}, {4, 8}, {1, 4}, {2, 3, 5}};
        Entity entity{freshName(), sort, dice_.among(kinds.at(static_cast<std::size_t>(sort)))};
        for (int i = 0; i < rank; ++i) {
            entity.lowers.push_back(dice_.among<int>({1, 1, 0, -2, 5}));
        }
        return entity;
    }

    // Some are the C library's too, and some are keywords to GDB.
    std::string freshName() {
        const auto name = dice_.among<std::string>(
            {"time", "step", "u", "v", "rank", "y0", "j1", "signal", "loc", "e", "d", "z", "x_", "w"});
        const auto earlier = std::ranges::count(names_, name);
        names_.push_back(name);
        return earlier == 0 ? name : fmt::format("{}_{}", name, earlier);
    }

    std::string datum(const Entity& entity) {
        const auto real = [&] {
            return fmt::format("{:.3f}_{}", dice_.between(-1000 * largestDatum, 1000 * largestDatum) / 1000.0,
                               entity.kind);
        };
        std::string letters;
        for (int i = 0; i < entity.kind; ++i) {
            letters += dice_.among<char>({'a', 'b', 'c', ' ', 'Z'});
        }
        const auto imaginary = real();
        return entity.sort == Integer
                   ? fmt::format("{}_{}", dice_.between(-largestDatum, largestDatum), entity.kind)
               : entity.sort == Real    ? real()
               : entity.sort == Complex ? '(' + real() + ',' + imaginary + ')'
               : entity.sort == Logical ? (dice_.chance(50) ? ".true." : ".false.")
                                        : '\'' + letters + '\'';
    }

    std::string data(const Entity& entity) {
        Words items(entity.lowers.empty()       ? 1
                    : entity.lowers.size() == 1 ? arrayExtent
                                                : arrayExtent * arrayExtent);
        std::ranges::generate(items, [&] { return datum(entity); });
        const auto list = fmt::format("[{}]", fmt::join(items, ", "));
        return entity.lowers.empty()       ? items[0]
               : entity.lowers.size() == 1 ? list
                                           : fmt::format("reshape({0}, [{1}, {1}])", list, arrayExtent);
    }

    // In `pattern`, {0} is a dimension's lower bound and {1} its upper one.
    static std::string bounds(const Entity& entity, const std::string& pattern = "{0}:{1}") {
        Words all;
        for (const int lower : entity.lowers) {
            all.push_back(fmt::format(fmt::runtime(pattern), lower, lower + arrayExtent - 1));
        }
        return all.empty() ? "" : fmt::format("({})", fmt::join(all, ", "));
    }

    // Takes a name of the base module through the other two, renamed in each or not. Gives the last name.
    std::string imported(std::string name) {
        if (dice_.chance(30)) {
            const auto before = std::exchange(name, freshName());
            renames_ += fmt::format(", {} => {}", name, before);
        }
        const auto before = std::exchange(name, dice_.chance(30) ? freshName() : name);
        listed_ += ", " + name + (name == before ? "" : " => " + before);
        secondRenames_ += name == before ? "" : fmt::format(", {} => {}", name, before);
        decoys_ += dice_.chance(30) ? fmt::format("integer :: {} = 77\n", name) : "";
        return name;
    }

    void addModuleVariable(Sort sort, int rank) {
        auto entity = fresh(sort, rank);
        const auto attribute = dice_.among<std::string>({"", ", allocatable", ", pointer"});
        // In gfortran 14, a procedure that uses such an array sets its deferred length to 0.
        const bool deferred = sort == Character && attribute == ", allocatable" && dice_.chance(50) &&
                              (rank == 0 || __GNUC__ != 14);
        declarations_ +=
            fmt::format("{}{} :: {}{}\n", deferred ? "character(:)" : typeOf(sort, entity.kind), attribute,
                        entity.name, attribute.empty() ? bounds(entity) : bounds(entity, ":"));
        if (!attribute.empty()) {
            filling_ += fmt::format("allocate ({}{}{})\n", deferred ? typeOf(sort, entity.kind) + " :: " : "",
                                    entity.name, bounds(entity));
        }
        filling_ += fmt::format("{}{} = {}\n", entity.name, bounds(entity, ":"), data(entity));
        entity.name = imported(entity.name);
        entities_.push_back(entity);
    }

    void addParameters() {
        for (const auto sort : {Integer, Real}) {
            auto entity = fresh(sort, dice_.between(0, 1));
            declarations_ += fmt::format("{}, parameter :: {}{} = {}\n", typeOf(sort, entity.kind),
                                         entity.name, bounds(entity), data(entity));
            entity.name = imported(entity.name);
            entity.constant = true;
            entities_.push_back(entity);
        }
    }

    void addComponents() {
        auto field = fresh(dice_.among<Sort>({Integer, Real, Complex}), 2);
        auto each = fresh(dice_.among<Sort>({Integer, Real, Logical}), 1);
        const auto owner = freshName();
        const auto cells = freshName();
        const bool polymorphic = dice_.chance(50);
        declarations_ += fmt::format("type cell\ninteger :: before = 0\n{} :: part\nend type\n"
                                     "type, extends(cell) :: box\n{}, allocatable :: field(:, :)\nend type\n"
                                     "{}(box), allocatable :: {}\ntype(box) :: {}{}\n",
                                     typeOf(each.sort, each.kind), typeOf(field.sort, field.kind),
                                     polymorphic ? "class" : "type", owner, cells, bounds(each));
        filling_ +=
            fmt::format("allocate ({0})\nallocate ({0}%field{1})\n{0}%field(:, :) = {2}\n{3}%part = {4}\n",
                        owner, bounds(field), data(field), cells, data(each));
        field.name = imported(owner) + "%field";
        each.name = imported(cells);
        each.after = "%part";
        entities_.insert(entities_.end(), {field, each});
    }

    void addDummy(Sort sort) {
        auto entity = fresh(sort, dice_.between(0, 2));
        const auto actual = fmt::format("actual{}", actuals_.size());
        const auto form = entity.lowers.empty() ? 0 : dice_.between(0, 4);
        const bool strided = form == 1 || form == 2;
        actualDeclarations_ +=
            fmt::format("{} :: {}{}\n", typeOf(sort, entity.kind), actual, bounds(entity, "12"));
        actuals_.push_back(actual + bounds(entity, strided && dice_.chance(70) ? "12:1:-2" : "1:6"));
        actualFilling_ += fmt::format("{} = {}\n", actuals_.back(), data(entity));
        auto written = bounds(entity, dice_.among<std::string>({"{0}:{1}", "lo+2+({0}):lo+2+({1})"}));
        written = form == 1 ? bounds(entity, "{0}:") : form == 2 ? bounds(entity, "lo+2+({0}):") : written;
        entity.openEnded = form == 3;
        written = entity.openEnded ? written.substr(0, written.rfind(':')) + ":*)" : written;
        dummies_.push_back(entity.name);
        dummyDeclarations_ +=
            fmt::format("{}{} :: {}{}\n", sort == Character ? "character(*)" : typeOf(sort, entity.kind),
                        dice_.chance(25) ? ", optional" : "", entity.name, written);
        uses_ += fmt::format("if (stops < 0) call show({}{})\n", entity.name, bounds(entity, "{0}"));
        entities_.push_back(entity);
    }

    Dice dice_;
    unsigned seed_;
    Words names_;
    std::vector<Entity> entities_;
    std::string declarations_, filling_, decoys_;
    std::string renames_, listed_, secondRenames_;
    Words dummies_, actuals_;
    std::string dummyDeclarations_, uses_, actualDeclarations_, actualFilling_;
};

} // namespace

Batch generateBatch(unsigned firstSeed, int programs, int expressionsEach) {
    Batch batch{{{"showing.f90", showModule()}, {"base.f90", ""}, {"middle.f90", ""}, {"kernel.f90", ""}}};
    std::string uses;
    std::string calls;
    for (auto seed = firstSeed; seed < firstSeed + static_cast<unsigned>(programs); ++seed) {
        ProgramWriter writer(seed);
        batch.files[1].second += writer.base();
        batch.files[2].second += writer.middle();
        batch.files[3].second += writer.kernel(batch.expressions.emplace_back(), expressionsEach);
        uses += fmt::format("use kernel{0}, only: start{0}\n", seed);
        calls += fmt::format("call start{}\n", seed);
    }
    batch.files.emplace_back(
        "main.f90",
        fmt::format("program main\n{}call mpi_init(ierr)\nopen (7, file='expected', recl=100000)\n"
                    "{}close (7)\ncall mpi_finalize(ierr)\nend program\n",
                    uses, calls));
    return batch;
}

} // namespace rankdbg::test
