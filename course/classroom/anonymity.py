"""Taking a class's names and addresses out of what its students wrote."""

import re
from collections.abc import Callable, Iterable

from course.classroom.models import Cohort, User

EMAIL = re.compile(r"[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
NAME = re.compile(r"((?:[^\W\d_]['’])?[^\W\d_]+)")
WORD = re.compile(r"\w+(?:[.-]\w+)*")


def anonymiser(cohort: Cohort | None, others: Iterable[User] = ()) -> Callable[[str], str]:
    """Make a function that hides email addresses, and the names and ids that the site knows.

    A name that is also a word, like Will, is hidden when it has a capital or stands beside another
    name. It stays in "it will fail".
    """
    members = list(cohort.members.select_related("user")) if cohort else []
    users = [*(member.user for member in members if member.user), *others]
    full_names = [*(member.name for member in members), *(user.name for user in users)]
    names = {w.casefold() for name in full_names for w in NAME.findall(name) if w[1:]}
    handles = [*(u.username for u in users), *(h for m in members for h in (m.login, m.student_id))]
    names |= {handle.casefold() for handle in handles if handle.isalpha()}
    ids = {handle.casefold() for handle in handles if len(handle) > 3 and not handle.isalpha()}

    def without_names(text: str) -> str:
        pieces = NAME.split(text)
        known = {n for n, piece in enumerate(pieces) if n % 2 and piece.casefold() in names}
        for n in known:
            if pieces[n][0].isupper() or {n - 2, n + 2} & known:
                pieces[n] = "[name]"
        return re.sub(r"\[name\](?:[ '’-]\[name\])+", "[name]", "".join(pieces))

    def anonymise(text: str) -> str:
        text = EMAIL.sub("[email]", text)
        return without_names(WORD.sub(lambda w: "[id]" if w[0].casefold() in ids else w[0], text))

    return anonymise
