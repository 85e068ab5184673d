#include "agent/checks/buffer_check.hpp"

#include "values/storage.hpp"

#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

using check::Scalar;
using values::Category;
using values::Storage;

std::pair<Scalar, std::int64_t> scalarOf(const values::Element& element) {
    if (element.is(Category::Character) || (element.is(Category::Integer) && element.size == 1)) {
        return {Scalar::Character, 1};
    }
    return element.is(Category::Integer)
               ? std::pair(element.isUnsigned ? Scalar::Unsigned : Scalar::Signed, element.size)
           : element.is(Category::Logical)
               ? std::pair(Scalar::Logical, element.size)
               : std::pair(Scalar::Real, element.size / (element.is(Category::Complex) ? 2 : 1));
}

std::string describeScalars(const values::Element& element) {
    constexpr std::array nouns = {"",      "signed integers", "unsigned integers",
                                  "reals", "logicals",        "characters"};
    const auto [scalar, size] = scalarOf(element);
    return scalar == Scalar::Character
               ? "characters"
               : fmt::format("{}-byte {}", element.is(Category::Complex) ? element.size : size,
                             element.is(Category::Complex) ? "complex numbers"
                                                           : nouns.at(static_cast<std::size_t>(scalar)));
}

// `direct` are those of the frame that calls MPI, and `outer` those of its callers.
std::optional<event::Finding> checkType(const BufferQuestion& question, const std::vector<Storage>& direct,
                                        const std::vector<Storage>& outer) {
    const auto wanted = std::pair<Scalar, std::int64_t>(question.buffer.scalar, question.buffer.scalarSize);
    for (const Storage& storage : direct) { // an address may be sent as an integer of its size
        if (storage.isPointer && storage.named && !storage.inRecord && wanted.first != Scalar::Any &&
            wanted.first != Scalar::Character &&
            (wanted.first == Scalar::Real || wanted.second != sizeof(void*))) {
            return event::Finding{
                .kind = "type-mismatch",
                .text = fmt::format("{}, but the buffer is the pointer `{}` itself, not what it points to.",
                                    question.use, storage.name)};
        }
    }
    const Storage* wrong = nullptr;
    bool certain = false;
    for (const auto* storages : {&outer, &direct}) {
        for (const Storage& storage : *storages) {
            // Characters that are only pointed to are most often raw memory.
            const bool raw =
                storage.element && scalarOf(*storage.element).first == Scalar::Character && !storage.end;
            if (storage.element && scalarOf(*storage.element) == wanted) {
                return std::nullopt;
            }
            if (storage.element && !raw && (storage.named || storage.end)) {
                wrong = &storage;
                certain = storages == &direct && !storage.inRecord;
            }
        }
    }
    // Programs use MPI_CHAR for plain bytes so often that it tells nothing.
    if (wrong == nullptr || wanted.first == Scalar::Any || (wanted.first == Scalar::Character && !certain)) {
        return std::nullopt;
    }
    const auto [scalar, size] = scalarOf(*wrong->element);
    const bool harmless = wanted.first == Scalar::Character || scalar == Scalar::Character ||
                          (size == wanted.second && scalar != Scalar::Real && wanted.first != Scalar::Real);
    return event::Finding{.kind = "type-mismatch",
                          .severity = certain && !harmless ? Severity::Error : Severity::Warning,
                          .text = fmt::format("{}, but `{}` holds {}.", question.use, wrong->name,
                                              describeScalars(*wrong->element))};
}

std::optional<event::Finding> checkSize(const BufferQuestion& question,
                                        const std::vector<Storage>& storages) {
    const auto& buffer = question.buffer;
    const auto widest = std::ranges::max_element(storages, {}, &Storage::end);
    if (widest == storages.end() || !widest->end || buffer.end <= *widest->end ||
        buffer.firstEnd > *widest->end) {
        return std::nullopt;
    }
    return event::Finding{
        .kind = "buffer-size",
        .text = fmt::format("{}, which span {} bytes, but {}`{}`{} has only {} from there on.", question.use,
                            buffer.end - buffer.address, widest->named ? "" : "they begin in ", widest->name,
                            widest->named ? "" : ", which", *widest->end - buffer.address)};
}

// The table of symbols has a COMMON block whole.
void addStatic(const symbols::Image& image, symbols::Address address, std::vector<Storage>& storages) {
    const auto symbol = image.binary->symbolFile().symbolAt(address - image.bias);
    if (symbol && symbol->type == STT_OBJECT && address - image.bias - symbol->address < symbol->size) {
        storages.push_back({storages.empty() ? std::string(symbol->name) : storages.front().name,
                            image.bias + symbol->address + symbol->size});
    }
}

} // namespace

std::optional<event::Finding> checkBuffer(const BufferQuestion& question) {
    constexpr int mostFrames = 8;
    const Stack& stack = question.stack;
    const auto& buffer = question.buffer;
    std::vector<Storage> direct;
    std::vector<Storage> outer;
    std::vector<symbols::Image> images;
    bool callerIsDescribed = false;
    bool mayBeTemporary = false;
    bool atItsVariable = false;
    // Level 0 is the MPI call.
    for (int level = 1;
         !atItsVariable && level < std::min<int>(mostFrames, static_cast<int>(stack.frames().size()));
         ++level) {
        question.inFrame(level, [&](values::Objects& objects, const std::string& statement) {
            auto activation = objects.scope().activation();
            const auto search = values::findStorage(objects, buffer.address, wordsOf(statement));
            std::ranges::copy(search.found, std::back_inserter(level == 1 ? direct : outer));
            images.push_back(activation.image());
            if (level == 1) {
                callerIsDescribed = true;
                mayBeTemporary = buffer.stack != 0 && buffer.address >= buffer.stack && search.complete &&
                                 statement.find_first_of(":+-*/[") != std::string::npos &&
                                 buffer.address < symbols::canonicalFrameAddress(activation);
            }
            atItsVariable = std::ranges::any_of(
                search.found, [](const Storage& storage) { return storage.end.has_value(); });
        });
    }
    auto all = direct;
    all.insert(all.end(), outer.begin(), outer.end());
    if (mayBeTemporary && all.empty()) {
        return event::Finding{
            .kind = "buffer-in-use",
            .text = question.use +
                    " after it has returned, but its buffer is a temporary copy that is gone by then. "
                    "Pass a contiguous variable, or describe the section with a datatype."};
    }
    for (const auto& image : images) {
        addStatic(image, buffer.address, all);
    }
    auto type = callerIsDescribed ? checkType(question, direct, outer) : std::nullopt;
    auto size = checkSize(question, all);
    return size && (!type || type->severity != Severity::Error) ? size : type;
}

} // namespace rankdbg::agent
