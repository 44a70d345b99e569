from functools import cached_property

from django.contrib.staticfiles.storage import StaticFilesStorage


class RememberedURLs(StaticFilesStorage):
    """Works out each static file's URL once. A lesson's page asks for about twenty."""

    @cached_property
    def _urls(self) -> dict[str | None, str]:
        return {}

    def url(self, name: str | None) -> str:
        if name not in self._urls:
            self._urls[name] = super().url(name)
        return self._urls[name]
