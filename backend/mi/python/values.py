# What the agent calls to evaluate and to show a value. This text runs after operators.py, in the same namespace.

import itertools

SCALARS = INTEGERS + (gdb.TYPE_CODE_FLT, gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_VOID, gdb.TYPE_CODE_COMPLEX)
holders = itertools.cycle(range(4096))  # the ranks of one GDB share them, and their evaluations overlap


def keep(name: str, value: gdb.Value) -> None:
    """Puts a copy into a convenience variable. One that cannot be made leaves the variable void."""
    try:
        gdb.set_convenience_variable(name, None)
        if value.type.sizeof <= 65536:
            gdb.set_convenience_variable(name, value)
    except gdb.error:
        pass


def hold(expression: str, repeatable: bool, formatted: bool, keep_as: str) -> None:
    """Evaluates once. Writes `=` and a scalar's value, `!` and an error, or `&`, the type and a text to read."""
    try:
        whole = gdb.parse_and_eval(expression)
        value = referent(whole)
        if keep_as:
            keep(keep_as[1:], value)
        if bare(value).code in SCALARS and not formatted:
            said = "=" + str(value)
        else:
            text = expression if repeatable and value is whole else bind("_rankdbg_held%d" % next(holders), value)
            said = "&%s\n%s" % (bare(value).tag or "", text)
    except gdb.error as error:
        said = "!" + str(error)
    gdb.write("\n\x1e" + said)  # after whatever a call into the program made GDB say


class ReferencePrinter:
    """GDB shows a member that is a reference, such as a lambda's capture, as an address."""

    inside = False  # structures may refer to each other in a ring, so only the first is followed

    def __init__(self, value: gdb.Value) -> None:
        self.value = value

    @classmethod
    def of(cls, value: gdb.Value) -> Optional["ReferencePrinter"]:
        target = referent(value)
        return None if target is value or (cls.inside and bare(target).code not in SCALARS) else cls(target)

    def to_string(self) -> str:
        before, ReferencePrinter.inside = ReferencePrinter.inside, True
        try:
            return str(self.value)
        except gdb.error as error:
            return "<error: %s>" % error
        finally:
            ReferencePrinter.inside = before


def output_with_references(expression: str) -> None:
    gdb.pretty_printers.append(ReferencePrinter.of)
    try:
        gdb.execute("output " + expression)
    finally:
        gdb.pretty_printers.remove(ReferencePrinter.of)
