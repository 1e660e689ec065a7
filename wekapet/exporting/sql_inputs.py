"""Reads the cells of a user's table in SQL, whatever their type, by the rules of ``predict``."""

import itertools
import unicodedata

from wekapet.data import spellings
from wekapet.data.cell_text import NO_NUMBER, numbers_among
from wekapet.data.dataset import FRACTION, Column
from wekapet.exporting.computation import Variable
from wekapet.exporting.sql_expressions import BREAK, Spelling, indented, spread


def constants(spell: Spelling) -> str:
    """The words that are missing among numbers or dates, and what may stand around a label."""
    gaps = spell.label("|".join(["", "", "?", *NO_NUMBER, ""]))
    controls = " || ".join(f"{spell.database.character}({code})" for code in (9, 10, 13, 160))
    return indented("SELECT", [f"{gaps} AS _no_number,", f"' .''' || {controls} AS _around_label"])


class ColumnReader:
    """Writes the SQL for one column: ``taken`` from the table as ``cell``, then ``variable``."""

    def __init__(self, spell: Spelling, column: Column, variable: Variable, given: str) -> None:
        self._column, self.variable = column, spell.name(variable.name)
        self.cell, self._plain = (spell.name(f"_{variable.name}{end}") for end in ("_", " plain"))
        self._spell, self._database, self._written = spell, spell.database, column.written
        self._unit = "" if self._written.unit == FRACTION else self._written.unit
        # As text, a REAL is the short decimal that it stands for; but SQLite's text drops digits.
        is_bare = column.kind == "numeric" and not self._database.whole_row
        self._keeps_spaces = any(label != label.strip() for label in column.values)
        text = self._database.date_as_text if column.kind == "date" else "CAST({} AS TEXT)"
        self.taken = given if is_bare else text.format(given)
        self._text = f"TRIM({self.cell})"
        if not (is_bare or self._keeps_spaces):
            self.taken, self._text = f"TRIM({self.taken})", self.cell

    def respelled(self) -> list[str]:
        """Gives the cell as an ISO date or a plain number, if training wrote it in another way."""
        text, cases = self._text, []
        if self._column.kind == "date":
            order = self._written.date_order
            mark = {"dmy": "[./-]", "mdy": "[/-]", "": "[.]"}[order]
            for one, two in itertools.product((2, 1), repeat=2):
                first = "'0' || " * (2 - one) + f"SUBSTR({text}, 1, {one})"
                second = "'0' || " * (2 - two) + f"SUBSTR({text}, {one + 2}, {two})"
                month, day = (first, second) if order == "mdy" else (second, first)
                year, time = (f"SUBSTR({text}, {one + two + at}" for at in (3, 7))
                test = self._starts(mark.join("[0-9]" * width for width in (one, two, 4)))
                iso = f"{year}, 4) || '-' || {month} || '-' || {day} || {time})"
                cases.append(indented(f"WHEN {test} THEN", [iso]))
            cases.append(f"ELSE REPLACE({text}, '/', '-')")
        elif self._unit or self._written.decimal == ",":
            bare = f"REPLACE({text}, {self._spell.label(self._unit)}, '')" if self._unit else text
            given = f"(_row).{self._spell.name(self._column.name)}"
            typed = given if self._database.whole_row else self.cell
            if self._unit == "%":
                cases.append(f"WHEN {text} NOT LIKE '%!%' ESCAPE '!' THEN NULL")
            else:
                cases.append(f"WHEN NOT {self._database.is_text.format(typed)} THEN {self.cell}")
            if self._written.decimal == ",":
                cases.append(f"WHEN TRIM({bare}) LIKE '%.___' THEN NULL -- It may be thousands.")
                bare = f"REPLACE({bare}, ',', '.')"
            cases.append(f"ELSE TRIM({bare})")
        return [f"{indented('CASE', cases, 'END')} AS {self._plain}"] if cases else []

    def value(self) -> str:
        """Gives the model's input, which is NULL if the cell is missing or is not understood."""
        if self._column.is_nominal:
            return self._label()
        if self._column.kind == "date":
            return self._database.date.replace("\n", BREAK).format(self._plain)
        cases = [self._number(self._plain if self.respelled() else self.cell)]
        cases.append(f"ELSE CASE LOWER({self.cell}) WHEN 'true' THEN 1 WHEN 'false' THEN 0 END")
        return spread("CASE", cases, "END")

    def unread(self) -> str:
        """Gives a sentence for a cell that leaves its row without an answer."""
        if not self._column.is_nominal:
            wanted = "a number" + " with a %" * (self._unit == "%")
            wanted = "a date that this query reads" if self._column.kind == "date" else wanted
            test = f"{self._database.position}(_no_number, '|' || LOWER({self._text}) || '|') = 0"
            return self._sentence([test], f"is not {wanted}")
        known = spellings.labels_by_loose_form(self._column.values, self._written.spelling)
        forms = [form for label in known.values() for form in _lower_forms(label)]
        bare = [form.strip(" .'").replace(" ", "") for form in forms]
        crude = f"REPLACE(REPLACE(LOWER(TRIM({self.cell}, _around_label)), ' ', ''), ',', '.')"
        listed = self._spell.listed(form.replace(",", ".") for form in bare if form)
        tests = [f"{crude} IN {listed}"]
        return self._sentence(tests, "may be a misspelt label") if any(bare) else ""

    def unseen(self) -> str:
        """Gives a sentence for a label that counts as missing."""
        return self._sentence([], "was not seen in training", "", "?") * self._column.is_nominal

    def _sentence(self, tests: list[str], words: str, *gaps: str) -> str:
        label, gaps = self._spell.label, (*gaps, *self._written.missing)
        tests = [*tests, f"{self._text} NOT IN {self._spell.listed(gaps)}"] if gaps else tests
        said = f"{label(self._column.name + ': ')} || {self._text} || {label(f' {words}. ')}"
        lines = [*(f"AND {test}" for test in tests), f"THEN {said} ELSE '' END"]
        return indented(f"CASE WHEN {self.variable} IS NULL", lines)

    def _starts(self, pattern: str) -> str:
        return self._database.starts_with.format(self._text, pattern)

    def _number(self, cell: str) -> str:
        test = self._database.is_number.format(cell)
        return f"WHEN {test}{BREAK}  THEN CAST({cell} AS {self._database.double})"

    def _label(self) -> str:
        """Tries each label's spellings on the matcher of ``predict``, and lists those it takes."""
        labels, spell = self._column.values, self._spell
        truths = [word for words in spellings.TRUTHS for word in words[:3]]
        tried = [*truths, *(form for label in labels for form in _lower_forms(label))]
        tried += [*map(str.upper, tried), *map(str.lower, tried), *labels]
        found = spellings.as_inputs(tried, labels, self._written.spelling)
        meant = dict(zip(tried, found, strict=True))
        known, words, numbers = set(labels), dict[str, str](), dict[float, str]()
        for text, label in meant.items():
            if text == label and len(text) < 16 and (read := numbers_among([text])):
                if spellings.as_declared([f"{read[0]:+}"], labels) == [label]:
                    numbers[read[0]] = label
            elif label in known and meant.get(text.lower()) == meant.get(text.upper()) == label:
                words[text.strip().encode().lower().decode()] = label
        exact = [one for one in labels if not one.isascii() or words.get(one.lower()) != one]
        texts = [self.cell] * self._keeps_spaces + [self._text] * bool(exact)
        ways = [f"CASE WHEN {one} IN {spell.listed(exact)} THEN {one} END" for one in texts]
        if words:
            cases = [f"WHEN {spell.label(a)} THEN {spell.label(b)}" for a, b in words.items()]
            ways.append(spread(f"CASE LOWER({self._text})", cases, "END"))
        if numbers:
            # Nothing adds zeros to a code, so 007 is not 7.
            code = f"WHEN {self._starts('0[0-9]')} THEN NULL"
            number = spread("(CASE", [code, self._number(self.cell)], "END)")
            cases = [f"WHEN {spell.number(a)} THEN {spell.label(b)}" for a, b in numbers.items()]
            ways.append(spread(f"CASE {number}", cases, "END"))
        if len(ways) > 1:
            return indented("COALESCE(", [f",{BREAK}".join(ways)], ")")
        return ways[0] if ways else "CAST(NULL AS TEXT)"


def _lower_forms(label: str) -> list[str]:
    """What LOWER may make of a label's spellings. Some databases lower only ASCII letters."""
    cased = [label, label.lower(), label.upper(), label.title(), label.capitalize()]
    forms = [unicodedata.normalize(form, one.strip()) for form in ("NFC", "NFD") for one in cased]
    return list(dict.fromkeys(form.encode().lower().decode() for form in forms))
