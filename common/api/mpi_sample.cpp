#include "api/mpi_sample.hpp"

#include <cstring>

namespace rankdbg::mpi {
namespace {

// One description of the layout serves both directions.
template <class Archive, class T>
void transfer(Archive& archive, T& value) {
    using Plain = std::remove_const_t<T>;
    const auto each = [&](auto&... fields) { (transfer(archive, fields), ...); };
    if constexpr (std::is_trivially_copyable_v<Plain>) {
        archive.bytes(&value, sizeof value);
    } else if constexpr (std::is_same_v<Plain, Sample>) {
        using Head = std::conditional_t<std::is_const_v<T>, const SampleHead, SampleHead>;
        SampleHead head = value;
        each(static_cast<Head&>(head), value.threads, value.operations, value.channels, value.comms,
             value.recent, value.places, value.glimpses);
        if constexpr (!std::is_const_v<T>) {
            static_cast<SampleHead&>(value) = head;
        }
    } else if constexpr (std::is_same_v<Plain, CommSample>) {
        each(value.header, value.local, value.remote, value.latest, value.firsts);
    } else if constexpr (std::is_same_v<Plain, Glimpse>) {
        each(value.thread, value.behindLibrary, value.place, value.call, value.through, value.frames);
    } else if constexpr (std::is_same_v<Plain, Place>) {
        each(value.function, value.file, value.line, value.path, value.library);
    } else if constexpr (requires { value.second; }) {
        each(value.first, value.second);
    } else if constexpr (requires { value.has_value(); }) {
        if (archive.presence(value)) {
            each(*value);
        }
    } else {
        archive.length(value);
        for (auto& element : value) {
            each(element);
        }
    }
}

struct Writer {
    std::string out;

    void bytes(const void* from, std::size_t size) { out.append(static_cast<const char*>(from), size); }
    void length(const auto& list) {
        const auto size = static_cast<std::uint32_t>(list.size());
        bytes(&size, sizeof size);
    }
    bool presence(const auto& optional) {
        out += optional ? '1' : '0';
        return optional.has_value();
    }
};

struct Reader {
    std::string_view in;
    bool cut = false;

    void bytes(void* to, std::size_t size) {
        cut = cut || size > in.size();
        if (!cut) {
            std::memcpy(to, in.data(), size);
            in.remove_prefix(size);
        }
    }
    void length(auto& list) {
        std::uint32_t size = 0;
        bytes(&size, sizeof size);
        cut = cut || size > in.size();
        list.resize(cut ? 0 : size);
    }
    bool presence(auto& optional) {
        char present = '0';
        bytes(&present, 1);
        if (present == '1') {
            optional.emplace();
        }
        return optional.has_value();
    }
};

} // namespace

std::string pack(const Sample& sample) {
    Writer writer;
    transfer(writer, sample);
    return std::move(writer.out);
}

Result<Sample> unpack(std::string_view bytes) {
    Reader reader{bytes};
    Sample sample;
    transfer(reader, sample);
    if (reader.cut || !reader.in.empty()) {
        return fail("The sample of a rank's MPI calls is damaged.");
    }
    return sample;
}

} // namespace rankdbg::mpi
