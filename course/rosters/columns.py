"""Recognising a roster's header, however it is spelt."""

import re
from collections.abc import Sequence

SPELLINGS = {
    "name": "name fullname student studentname displayname participant navn",
    "first": "first firstname firstnames givenname givennames forename fornavn",
    "last": "last lastname surname familyname etternavn",
    "email": "email emailaddress mail studentemail epost",
    "login": "login loginid username user userid sisloginid netid",
    "student_id": "studentid sisuserid idnumber studentnumber studentno",
    "lms_id": "id",
    "section": "section",
}
FIELD_OF = {word: field for field, words in SPELLINGS.items() for word in words.split()}
IDENTIFYING = {"name", "last", "email", "login"}


def fields_in(cells: Sequence[str]) -> list[str]:
    """Return the field that each cell names, or "". All are "" unless the row is a header."""
    fields = [FIELD_OF.get(re.sub(r"[\W_]", "", cell.casefold()), "") for cell in cells]
    is_header = IDENTIFYING & set(fields) and not any("@" in cell for cell in cells)
    return fields if is_header else [""] * len(cells)
