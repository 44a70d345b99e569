"""Small whole agents that use this site, one for each client, for people to copy."""

from dataclasses import dataclass
from functools import lru_cache
from string import Template

from course import config
from course.markup.dialect import highlighted_lines

CLIENTS = (
    ("openai", "openai", "openai"),
    ("openai-agents", "OpenAI Agents SDK", "openai-agents"),
    ("pydantic-ai", "pydantic-ai", '"pydantic-ai-slim[openai]"'),
    ("langchain", "LangChain", "langchain langchain-openai"),
    ("smolagents", "smolagents", '"smolagents[openai]"'),
    ("curl", "curl", ""),
)


@dataclass(frozen=True)
class Snippet:
    name: str
    title: str
    packages: str
    """What pip must install. Empty for a shell command."""
    code: str

    @property
    def html(self) -> str:
        return "".join(highlighted_lines(self.code, "python" if self.packages else "bash"))


@lru_cache(maxsize=8)
def snippets(base_url: str) -> list[Snippet]:
    def code(name: str) -> str:
        file = config.shipped("templates") / "endpoint" / "snippets" / f"{name}.txt"
        return Template(file.read_text(encoding="utf-8")).safe_substitute(base_url=base_url)

    return [Snippet(name, title, packages, code(name)) for name, title, packages in CLIENTS]
