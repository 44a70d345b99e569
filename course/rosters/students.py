"""Turn a roster's rows into students. One doubtful row stops the import, with its number."""

import re
from dataclasses import astuple, dataclass

from course.lib.errors import BadInputError
from course.rosters.tables import Row, header_of, read_table

MAX_STUDENTS = 5000
MAX_CELL_LENGTH = 150
EMAIL = re.compile(r"[^@\s,;<>]+@[^@\s,;<>]+\.[^@\s,;<>.]+")
ID_FIELDS = ("email", "login", "student_id", "lms_id")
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
        """The (field, value) pairs that identify this student. The name is the last resort."""
        keys = [(key, value.casefold()) for key in ID_FIELDS if (value := getattr(self, key))]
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
    header_index, fields = header_of(rows)
    if any(fields):
        _check_header(rows[header_index][0], fields)
        body = [row for row in rows[header_index + 1 :] if row[1] != rows[header_index][1]]
    else:
        fields, body = _guess_columns(rows), rows

    students: list[Student] = []
    skipped: list[Skipped] = []
    first_with: dict[tuple[str, str], tuple[int, Student]] = {}
    for number, cells in body:
        found = _student(number, fields, cells)
        if isinstance(found, Student):
            found = _check_duplicate(number, found, first_with)
        if isinstance(found, Student):
            students.append(found)
        else:
            skipped.append(Skipped(number, found))
    if not students:
        raise BadInputError("The roster has no students in it.")
    if len(students) > MAX_STUDENTS:
        raise BadInputError(f"The roster has over {MAX_STUDENTS:,} students. Split the class.")
    return Roster(students, skipped)


def _check_header(number: int, fields: list[str]) -> None:
    for field in filter(None, fields):
        if fields.count(field) > 1:
            raise BadInputError(f"Row {number}: two columns could be the {field}. Remove one.")


def _guess_columns(rows: list[Row]) -> list[str]:
    """Name the columns of a roster with no header. Only an email and one name are accepted."""
    number, cells = rows[0] if rows else (1, [])
    fields = ["email" if "@" in cell else "name" if cell else "" for cell in cells]
    if sorted(filter(None, fields)) not in (["email"], ["email", "name"]):
        raise BadInputError(
            f"Row {number}: the columns cannot be told apart. Add a header, like: name, email."
        )
    return fields


def _student(number: int, fields: list[str], cells: list[str]) -> Student | str:
    """Return the student on a row, or the reason for skipping the row."""
    if any(cells[len(fields) :]):
        raise BadInputError(
            f"Row {number}: it has more cells than the header. Quote a name that has a comma."
        )
    values = {field: cell for field, cell in zip(fields, cells, strict=False) if field}
    first, last, whole = (values.pop(part, "") for part in ("first", "last", "name"))
    if whole.casefold() in CANVAS_ROWS and "lms_id" in fields:
        return CANVAS_ROWS[whole.casefold()]
    if set(ID_FIELDS) & set(fields) and not any(values.get(key) for key in ID_FIELDS):
        return "it has no email, login or id"
    email = values["email"] = values.get("email", "").lower().removeprefix("mailto:")
    if email and not EMAIL.fullmatch(email):
        raise BadInputError(f'Row {number}: "{email[:60]}" is not an email address.')
    if re.fullmatch(r"\d[.,]\d+E\+\d+", values.get("student_id", ""), re.IGNORECASE):
        raise BadInputError(f"Row {number}: a spreadsheet has rounded the id. Format it as text.")
    student = Student(_full_name(first, last, whole) or email or values.get("login", ""), **values)
    if max(map(len, astuple(student))) > MAX_CELL_LENGTH:
        raise BadInputError(
            f"Row {number}: a cell is over {MAX_CELL_LENGTH} characters. Is a quote unclosed?"
        )
    return student if student.name else "it has no name"


def _full_name(first: str, last: str, whole: str) -> str:
    """Combine the name columns into "Given Family"."""
    if first and last:
        return f"{first} {last}"
    if first or last:  # The "name" column then holds either the other half or the whole name.
        half = first or last
        return whole if half in whole.split() else f"{first or whole} {last or whole}".strip()
    family, comma, given = (part.strip() for part in whole.partition(","))
    is_suffix = given.rstrip(".").casefold() in ("jr", "sr", "ii", "iii", "phd")
    return f"{given} {family}".strip() if comma and not is_suffix else whole


def _check_duplicate(
    number: int, student: Student, first_with: dict[tuple[str, str], tuple[int, Student]]
) -> Student | str:
    """Return the student if new, or a reason to skip an exact duplicate. Raise on a clash."""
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
