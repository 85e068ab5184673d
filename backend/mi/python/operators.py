# The convenience functions that stand in for C++'s operators, named $_rankdbg_NAME. Each hands what it does not
# know back to GDB. This text runs after containers.py, in the same namespace.

import math
import operator

RELATIONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Function(gdb.Function):
    def __init__(self, body: Callable[..., Any]) -> None:
        super().__init__("_rankdbg_" + body.__name__)
        self.body = body

    def invoke(self, *arguments: gdb.Value) -> Any:
        try:
            return self.body(*map(referent, arguments))
        except gdb.error as error:  # GDB would wrap it in words about Python
            raise gdb.GdbError(str(error))


def bind(name: str, value: gdb.Value) -> str:
    """Puts the value into a convenience variable. Gives the text that reads it, in place if it is in memory."""
    in_memory = value.address is not None
    gdb.set_convenience_variable(name, value.address if in_memory else value)
    return ("(*$%s)" if in_memory else "$%s") % name


def by_gdb(pattern: str, *values: gdb.Value) -> gdb.Value:
    operands = tuple(bind("_rankdbg_operand%d" % i, value) for i, value in enumerate(values))
    return gdb.parse_and_eval(pattern % operands)


def element_of(container: gdb.Value, key: gdb.Value, spare: int = 0) -> Optional[gdb.Value]:
    """The element of a standard container, or None for another value. `spare` indices past the end are allowed."""
    if template_of(container.type) in MAPS:
        found = find(container, key)
        if found is None:
            raise gdb.GdbError("The map has no key %s." % key)
        return found["second"]
    elements = sequence(container)
    if not elements:
        return None
    if bare(key).code not in INTEGERS:
        raise gdb.GdbError("An index must be an integer, not %s." % key)
    at, count = elements
    if count < 0:
        raise gdb.GdbError("The container's size is %d: it is not initialised yet, or has been overwritten." % count)
    if not 0 <= int(key) < count + spare:
        where = "negative" if int(key) < 0 else "past the end"
        noun = (template_of(container.type) or "vector").replace("basic_", "")
        raise gdb.GdbError(
            "Index %d is %s: the %s has %d element%s." % (int(key), where, noun, count, "" if count == 1 else "s")
        )
    return at(int(key))


@Function
def index(container: gdb.Value, key: gdb.Value, address_only: gdb.Value) -> gdb.Value:
    terminated = template_of(container.type) == "basic_string"
    found = element_of(container, key, 1 if terminated or address_only else 0)
    if found is not None:
        return found
    if template_of(container.type, r"std::__\w+") in MAPS:
        raise gdb.GdbError("This library's map cannot be read, and its [] would insert the key. Print m.at(key).")
    if bare(container).code in (gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_ARRAY) and bare(key).code in INTEGERS:
        return container[int(key)]
    return by_gdb("%s[%s]", container, key)


@Function
def pointer(value: gdb.Value) -> gdb.Value:
    target = target_of(value)
    return value if target is None else target


@Function
def compare(sign: gdb.Value, literal: gdb.Value, left: gdb.Value, right: gdb.Value) -> Any:
    # Two char* compare by their addresses, as in the program.
    if literal or template_of(left.type) in STRINGS or template_of(right.type) in STRINGS:
        one, other = characters(left), characters(right)
        if one is not None and other is not None:
            return RELATIONS[sign.string()](one, other)
    return by_gdb("%s " + sign.string() + " %s", left, right)


@Function
def method(written: gdb.Value, owner: gdb.Value, *arguments: gdb.Value) -> Any:
    name = written.string()
    if name in ("size", "length", "empty") and not arguments:
        size = size_of(owner)
        if size is not None:
            return size == 0 if name == "empty" else gdb.Value(size).cast(gdb.lookup_type("unsigned long"))
    if name in ("count", "contains") and len(arguments) == 1 and template_of(owner.type) in MAPS + SETS:
        present = find(owner, arguments[0]) is not None
        return present if name == "contains" else int(present)
    if name in ("front", "back") and not arguments:
        elements = sequence(owner)
        if elements and elements[1] == 0:
            raise gdb.GdbError("The container is empty, and so has no %s." % name)
        if elements:
            return element_of(owner, gdb.Value(0 if name == "front" else elements[1] - 1))
    if name in ("data", "c_str") and not arguments:
        place = contiguous(owner)
        if place:
            return place[0] if bare(place[0]).code == gdb.TYPE_CODE_PTR else place[0][0].address
    if name == "at" and len(arguments) == 1:
        try:
            found = element_of(owner, arguments[0])
        except Unreadable:
            found = None
        if found is not None:
            return found
    return by_gdb("%s." + name + "(" + ", ".join(["%s"] * len(arguments)) + ")", owner, *arguments)


def is_users(name: str) -> bool:
    """Whether the program gives this name of <cmath> a meaning of its own."""
    symbol, is_member = gdb.lookup_symbol(name)
    file = symbol.symtab.filename if symbol is not None and symbol.symtab is not None else None
    return is_member or (file is not None and "/include/c++/" not in file and not file.startswith("/usr/include/"))


def as_in_c(name: str, numbers: List[float]) -> float:
    """Python raises where C gives an infinity or a NaN."""
    if name in ("fmin", "fmax"):
        return (min if name == "fmin" else max)([n for n in numbers if n == n] or numbers)
    if name in ("floor", "ceil") and not math.isfinite(numbers[0]):
        return numbers[0]
    try:
        return float(getattr(math, "fabs" if name == "abs" else name)(*numbers))
    except (OverflowError, ValueError) as error:
        pole = numbers[0] == 0
        if isinstance(error, ValueError) and not pole:
            return math.nan
        odd_power = name == "pow" and numbers[1] % 2 == 1
        return math.copysign(math.inf, numbers[0] if odd_power else -1 if name.startswith("log") else 1)


@Function
def cmath(spelling: gdb.Value, *arguments: gdb.Value) -> Any:
    written = spelling.string()
    name = written.split("::")[-1]
    types = [bare(argument) for argument in arguments]
    sizes = [t.sizeof if t.code == gdb.TYPE_CODE_FLT else 0 if t.code in INTEGERS else -1 for t in types]
    known = -1 not in sizes and (max(sizes) <= 8 or name == "isnan")  # Python would round a long double
    if not known or (written == name and is_users(name)):
        return by_gdb(written + "(" + ", ".join(["%s"] * len(arguments)) + ")", *arguments)
    if name == "abs" and types[0].code in INTEGERS:
        return by_gdb("-%s" if int(arguments[0]) < 0 else "+%s", arguments[0])  # Python's numbers would make it long
    numbers = [float(int(a)) if t.code in INTEGERS else float(a) for a, t in zip(arguments, types)]
    if name.startswith("is"):
        return getattr(math, name)(*numbers)
    single = (written.startswith("std::") or name == "abs") and set(sizes) == {4}
    result = gdb.Value(as_in_c(name, numbers))
    return result.cast(types[0]) if single else result


@Function
def repeat(first: gdb.Value, count: gdb.Value) -> gdb.Value:
    """GDB's own @ reads all the elements at once, and refuses more than max-value-size."""
    if first.address is None:
        raise gdb.GdbError("Only values in memory can be extended with '@'.")
    if bare(count).code not in INTEGERS or int(count) < 1:
        raise gdb.GdbError("The count after @ must be a positive integer, not %s." % count)
    return first.address.cast(first.type.array(int(count) - 1).pointer()).dereference()
