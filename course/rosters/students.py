"""Rows to students. A roster is read whole or not at all: any doubt names its row and stops."""

import re
from dataclasses import astuple, dataclass

from course.lib.errors import BadInputError
from course.rosters.tables import Row, header_of, read_table

MOST_STUDENTS = 5000
LONGEST = 150
EMAIL = re.compile(r"[^@\s,;<>]+@[^@\s,;<>]+\.[^@\s,;<>.]+")
KEYS = ("email", "login", "student_id", "lms_id")
CANVAS_ROWS = {
    "points possible": "Canvas's points row",
    "student, test": "Canvas's test student",
    "test student": "Canvas's test student",
}


@dataclass(frozen=True)
class Student:
    name: str
    email: str = ""
    login: str = ""
    student_id: str = ""
    lms_id: str = ""
    section: str = ""

    @property
    def keys(self) -> list[tuple[str, str]]:
        """What tells this student from any other. The name, if there is nothing better."""
        keys = [(key, value.casefold()) for key in KEYS if (value := getattr(self, key))]
        return keys or [("name", self.name.casefold())]


@dataclass(frozen=True)
class Skipped:
    row: int
    why: str


@dataclass(frozen=True)
class Roster:
    students: list[Student]
    skipped: list[Skipped]


def read_roster(data: bytes) -> Roster:
    rows = read_table(data)
    at, fields = header_of(rows)
    if any(fields):
        _check_header(rows[at][0], fields)
        body = [row for row in rows[at + 1 :] if row[1] != rows[at][1]]
    else:
        fields, body = _guess_columns(rows), rows

    students: list[Student] = []
    skipped: list[Skipped] = []
    first_with: dict[tuple[str, str], tuple[int, Student]] = {}
    for number, cells in body:
        found = _student(number, fields, cells)
        if isinstance(found, Student):
            found = _unless_repeated(number, found, first_with)
        if isinstance(found, Student):
            students.append(found)
        else:
            skipped.append(Skipped(number, found))
    if not students:
        raise BadInputError("The roster has no students in it.")
    if len(students) > MOST_STUDENTS:
        raise BadInputError(f"The roster has over {MOST_STUDENTS:,} students. Split the class.")
    return Roster(students, skipped)


def _check_header(number: int, fields: list[str]) -> None:
    for field in filter(None, fields):
        if fields.count(field) > 1:
            raise BadInputError(f"Row {number}: two columns could be the {field}. Remove one.")


def _guess_columns(rows: list[Row]) -> list[str]:
    """With no header, only an email beside one name is beyond doubt."""
    number, cells = rows[0] if rows else (1, [])
    fields = ["email" if "@" in cell else "name" if cell else "" for cell in cells]
    if sorted(filter(None, fields)) not in (["email"], ["email", "name"]):
        raise BadInputError(
            f"Row {number}: the columns cannot be told apart. Add a header, like: name, email."
        )
    return fields


def _student(number: int, fields: list[str], cells: list[str]) -> Student | str:
    """The student on that row, or why there is none."""
    if any(cells[len(fields) :]):
        raise BadInputError(
            f"Row {number}: it has more cells than the header. Quote a name that has a comma."
        )
    values = {field: cell for field, cell in zip(fields, cells, strict=False) if field}
    first, last, whole = (values.pop(part, "") for part in ("first", "last", "name"))
    if whole.casefold() in CANVAS_ROWS and "lms_id" in fields:
        return CANVAS_ROWS[whole.casefold()]
    if set(KEYS) & set(fields) and not any(values.get(key) for key in KEYS):
        return "it has no email, login or id"
    email = values["email"] = values.get("email", "").lower().removeprefix("mailto:")
    if email and not EMAIL.fullmatch(email):
        raise BadInputError(f'Row {number}: "{email[:60]}" is not an email address.')
    if re.fullmatch(r"\d[.,]\d+E\+\d+", values.get("student_id", ""), re.IGNORECASE):
        raise BadInputError(f"Row {number}: a spreadsheet has rounded the id. Format it as text.")
    student = Student(_name(first, last, whole) or email or values.get("login", ""), **values)
    if max(map(len, astuple(student))) > LONGEST:
        raise BadInputError(
            f"Row {number}: a cell is over {LONGEST} characters. Is a quote unclosed?"
        )
    return student if student.name else "it has no name"


def _name(first: str, last: str, whole: str) -> str:
    if first and last:
        return f"{first} {last}"
    if first or last:  # Beside one half, a column called "name" is the other, unless it holds both.
        half = first or last
        return whole if half in whole.split() else f"{first or whole} {last or whole}".strip()
    family, comma, given = (part.strip() for part in whole.partition(","))
    is_suffix = given.rstrip(".").casefold() in ("jr", "sr", "ii", "iii", "phd")
    return f"{given} {family}".strip() if comma and not is_suffix else whole


def _unless_repeated(
    number: int, student: Student, first_with: dict[tuple[str, str], tuple[int, Student]]
) -> Student | str:
    for key in student.keys:
        if key not in first_with:
            continue
        row, earlier = first_with[key]
        is_namesake = earlier.name.casefold() == student.name.casefold()
        if key[0] == "name" or not (is_namesake and earlier.keys == student.keys):
            raise BadInputError(
                f'Row {number}: {student.name} has the {key[0].replace("_", " ")} "{key[1]}", as '
                f"does {earlier.name} on row {row}. Correct one of them."
            )
        return f"a duplicate of row {row}"
    first_with.update(dict.fromkeys(student.keys, (number, student)))
    return student
