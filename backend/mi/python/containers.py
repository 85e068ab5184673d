# Reads the standard containers from their members, so that the program need not run, and so that an operator
# that the compiler never instantiated works all the same. Only a container itself is read so: a class that
# derives from one may give its operators another meaning.

import re
from typing import Any, Callable, Iterator, List, Optional, Tuple, cast

import gdb

INTEGERS = (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR, gdb.TYPE_CODE_BOOL, gdb.TYPE_CODE_ENUM)
STRINGS = ("basic_string", "basic_string_view")
MAPS = ("map", "unordered_map")
SETS = ("set", "unordered_set")
MOST_SCANNED = 200000
LONGEST_STRING = 1 << 20


class Unreadable(gdb.GdbError):
    """Only the program's own code can answer."""


def bare(value: gdb.Value) -> gdb.Type:
    return value.type.strip_typedefs().unqualified()


def referent(value: gdb.Value) -> gdb.Value:
    if bare(value).code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
        return value.referenced_value()
    return value


def template_of(type_: gdb.Type, namespaces: str = "std|std::__cxx11|std::__detail|__gnu_cxx") -> Optional[str]:
    """Gives "vector" for libstdc++'s std::vector<int>, and None for a type of the user's."""
    found = re.match(r"(?:%s)::(\w+)<" % namespaces, type_.strip_typedefs().unqualified().tag or "")
    return found.group(1) if found else None


def members_of(value: gdb.Value, owner: Optional[gdb.Value] = None) -> List[Optional[str]]:
    """The names of its own members. Clang leaves out those of a class that it expects a library to describe."""
    names = [field.name for field in bare(value).fields()]
    if not names:
        raise gdb.GdbError(
            "The debug information lacks the members of %s. With clang, compile with -fstandalone-debug."
            % (value if owner is None else owner).type
        )
    return names


def count_argument(value: gdb.Value) -> gdb.Value:
    """The N of std::array<T, N> or std::span<T, N>. GDB's stubs know only of arguments that are types."""
    return cast(gdb.Value, bare(value).template_argument(1))


def contiguous(value: gdb.Value) -> Optional[Tuple[gdb.Value, int]]:
    """The address of the first element and the count, or None for another kind of value."""
    kind = template_of(value.type)
    if kind == "vector" and bare(value).template_argument(0).code != gdb.TYPE_CODE_BOOL:
        start = value["_M_impl"]["_M_start"]
        return start, int(value["_M_impl"]["_M_finish"] - start)
    if kind == "basic_string" and "_M_string_length" in members_of(value):
        members_of(value["_M_dataplus"], value)
        return value["_M_dataplus"]["_M_p"], int(value["_M_string_length"])
    if kind == "basic_string_view":
        return value["_M_str"], int(value["_M_len"])
    if kind == "valarray":
        return value["_M_data"], int(value["_M_size"])
    if kind == "array":
        return value["_M_elems"], int(count_argument(value))
    if kind == "span":
        fixed = count_argument(value)
        return value["_M_ptr"], int(value["_M_extent"]["_M_extent_value"] if int(fixed + 1) == 0 else fixed)
    if template_of(value.type, r"std::__\d") == "vector" and "__end_" in members_of(value):  # libc++'s
        return value["__begin_"], int(value["__end_"] - value["__begin_"])
    return None


def sequence(value: gdb.Value) -> Optional[Tuple[Callable[[int], gdb.Value], int]]:
    """A function from an index to the element, and the count. None if the value is no sequence."""
    found = contiguous(value)
    if found:
        first = found[0]
        return (lambda index: first[index]), found[1]
    kind = template_of(value.type)
    if kind not in ("vector", "deque"):
        return None
    start, finish = value["_M_impl"]["_M_start"], value["_M_impl"]["_M_finish"]
    if kind == "vector":  # of bits
        bits = 8 * start["_M_p"].dereference().type.sizeof
        count = int(finish["_M_p"] - start["_M_p"]) * bits + int(finish["_M_offset"])
        return (lambda index: gdb.Value(bool(int(start["_M_p"][index // bits]) >> index % bits & 1))), count
    block = int(start["_M_last"] - start["_M_first"])
    skipped = int(start["_M_cur"] - start["_M_first"])
    whole_blocks = int(finish["_M_node"] - start["_M_node"])
    count = whole_blocks * block + int(finish["_M_cur"] - finish["_M_first"]) - skipped
    return (lambda index: start["_M_node"][(index + skipped) // block][(index + skipped) % block]), count


def is_character(type_: gdb.Type) -> bool:
    type_ = type_.strip_typedefs()
    return type_.code in (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR) and type_.sizeof == 1


def characters(value: gdb.Value) -> Optional[str]:
    """The bytes of a std::string, a string_view or a C string, as Latin-1 text. None for anything else."""
    type_ = bare(value)
    if type_.code in (gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_ARRAY):
        return value.string("latin-1") if is_character(type_.target()) else None
    found = contiguous(value) if template_of(type_) in STRINGS else None
    if not found or not is_character(bare(found[0]).target()):
        return None
    if not 0 <= found[1] <= LONGEST_STRING:
        raise gdb.GdbError("The string's length is %d: it is too long to compare, or not initialised." % found[1])
    return found[0].string("latin-1", length=found[1]) if found[1] else ""


def comparable(value: gdb.Value) -> Any:
    """A Python value that orders as std::less does."""
    code = bare(value).code
    if code in INTEGERS or code == gdb.TYPE_CODE_PTR:
        return int(value)
    if code == gdb.TYPE_CODE_FLT:
        return float(value)
    if template_of(value.type) in STRINGS:
        return characters(value)
    if template_of(value.type) == "pair":
        return comparable(value["first"]), comparable(value["second"])
    raise Unreadable(
        "Keys of the type %s cannot be compared without running the program. Use `expand`, or print m.at(key)."
        % value.type
    )


def payload(node: gdb.Value, type_: gdb.Type) -> gdb.Value:
    """The address of what a list's, tree's or hash table's node holds after its links."""
    alignment = max(type_.alignof, 1)
    offset = -(-node.dereference().type.sizeof // alignment) * alignment
    return gdb.Value(int(node) + offset).cast(type_.pointer())


def wanted_key(container: gdb.Value, key: gdb.Value) -> Any:
    key_type = bare(container).template_argument(0)
    if template_of(key_type) in STRINGS:
        text = characters(key)
        if text is None:
            raise gdb.GdbError("The keys are strings, and %s is none." % key)
        return text
    return comparable(key if key_type.strip_typedefs().code == gdb.TYPE_CODE_STRUCT else key.cast(key_type))


def tree_nodes(tree: gdb.Value, wanted: Any, key_at: Callable[[gdb.Value], Any]) -> Iterator[gdb.Value]:
    """The nodes that may hold the key: one path, if the order is the usual one."""
    ordered = template_of(bare(tree).template_argument(3)) == "less"
    pending = [tree["_M_impl"]["_M_header"]["_M_parent"]]
    while pending:
        node = pending.pop()
        if int(node):
            yield node
            sides = ["_M_left", "_M_right"]
            pending += [node[side] for side in ([sides[wanted > key_at(node)]] if ordered else sides)]


def table_nodes(
    table: gdb.Value, wanted: Any, key_at: Callable[[gdb.Value], Any], hasher: gdb.Type
) -> Iterator[gdb.Value]:
    """The nodes that may hold the key: one bucket, if an integer is its own hash."""
    buckets = int(table["_M_bucket_count"])
    direct = template_of(hasher) == "hash" and isinstance(wanted, int)

    def bucket(key: int) -> int:
        return key % (1 << 64) % buckets

    before = table["_M_buckets"][bucket(wanted)] if direct else table["_M_before_begin"].address
    node = before["_M_nxt"] if int(before) else before
    while int(node) and (not direct or bucket(key_at(node)) == bucket(wanted)):
        yield node
        node = node["_M_nxt"]


def find(container: gdb.Value, key: gdb.Value) -> Optional[gdb.Value]:
    """The element of a map or set with that key, or None. It never inserts."""
    kind = template_of(container.type) or ""
    hashed = kind.startswith("unordered")
    inner = container["_M_h" if hashed else "_M_t"]
    element_type = bare(inner).template_argument(1)
    wanted = wanted_key(container, key)

    def key_at(node: gdb.Value) -> Any:
        element = payload(node, element_type).dereference()
        return comparable(element["first"] if kind in MAPS else element)

    if hashed:
        nodes = table_nodes(inner, wanted, key_at, bare(container).template_argument(2 if kind in MAPS else 1))
    else:
        nodes = tree_nodes(inner, wanted, key_at)
    for scanned, node in enumerate(nodes):
        if key_at(node) == wanted:
            return payload(node, element_type).dereference()
        if scanned == MOST_SCANNED:
            raise Unreadable("The key is not among the first %d elements. Print m.at(key)." % MOST_SCANNED)
    return None


def size_of(value: gdb.Value) -> Optional[int]:
    """The count of a standard container's elements, or None."""
    kind = template_of(value.type)
    if kind in ("map", "set", "multimap", "multiset"):
        return int(value["_M_t"]["_M_impl"]["_M_node_count"])
    if kind in MAPS + SETS:
        return int(value["_M_h"]["_M_element_count"])
    found = sequence(value)
    return found[1] if found else None


def target_of(iterator: gdb.Value) -> Optional[gdb.Value]:
    """The address that a standard iterator stands for, or None."""
    kind = template_of(iterator.type)
    if kind == "__normal_iterator":
        return iterator["_M_current"]
    if kind == "_Deque_iterator":
        return iterator["_M_cur"]
    if kind in ("_List_iterator", "_List_const_iterator", "_Rb_tree_iterator", "_Rb_tree_const_iterator"):
        return payload(iterator["_M_node"], bare(iterator).template_argument(0))
    if kind in ("_Node_iterator", "_Node_const_iterator"):
        node = iterator["_M_cur"]
        return payload(node.cast(node["_M_nxt"].type), bare(iterator).template_argument(0))
    if kind == "reverse_iterator" and template_of(iterator["current"].type) == "__normal_iterator":
        return iterator["current"]["_M_current"] - 1
    return None
