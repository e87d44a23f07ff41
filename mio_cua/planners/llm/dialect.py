"""The form of requests that this endpoint accepts. Each refusal changes one thing for the rest of the run."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

from mio_cua.config.providers import Endpoint

_MAX_TOKEN_LIMIT = 32768
_NO_IMAGES = re.compile(r"image|vision|multimodal|mmproj|content must be a string|item type in content|content\.type")
_NO_TOOLS = re.compile(r"\btools?\b|tool.?(call|use)|function.?call")


@dataclass
class Dialect:
    images: bool
    force_tools: bool
    # One call that holds plain steps; a call for each action; or those calls as JSON, held to less and less.
    output: Literal["plan", "tools", "json_schema", "json_object", "text"]
    fields: dict[str, Any]  # sent with every request
    _schemas: bool = True
    _refused: set[str] = field(default_factory=set)  # fields that are never sent again

    @classmethod
    def of(cls, endpoint: Endpoint) -> "Dialect":
        profile = endpoint.profile
        fields: dict[str, Any] = {profile.token_limit_field: profile.token_limit}
        if profile.temperature is not None:
            fields["temperature"] = profile.temperature
        for pattern, extra in profile.extra.items():
            fields |= extra if re.search(pattern, endpoint.model) else {}
        return cls(
            endpoint.images, profile.force_tools, "plan" if endpoint.plans else "tools", fields, profile.json_schema
        )

    @property
    def has_tools(self) -> bool:
        return self.output in ("plan", "tools")

    def adjust(self, refusal: str) -> str | None:
        """Drop the feature that the refusal names, and return its name. Return None if it names nothing we sent."""
        refusal = refusal.lower()
        wants_new_name = re.search(r"""use ['"`]max_completion_tokens['"`]""", refusal)
        if "max_tokens" in self.fields and "max_tokens" in refusal and wants_new_name:
            self.fields["max_completion_tokens"] = self.fields.pop("max_tokens")
            return "max_tokens"
        if "reasoning_effort to 'none'" in refusal and "reasoning_effort" not in {*self.fields, *self._refused}:
            self.fields["reasoning_effort"] = "none"
            return "reasoning"
        if refused := next((name for name in self.fields if name in refusal), None):
            del self.fields[refused]
            self._refused.add(refused)
            return refused
        if self.has_tools and self.force_tools and re.search(r"tool.choice", refusal):
            self.force_tools = False
            return "tool_choice"
        if self.images and _NO_IMAGES.search(refusal):
            self.images = False
            return "images"
        if self.has_tools and _NO_TOOLS.search(refusal):
            self.give_up_tools()
            return "tools"
        if self.output.startswith("json") and re.search(r"response.format|json.(schema|object|mode)|grammar", refusal):
            refused, self.output = self.output, "json_object" if self.output == "json_schema" else "text"
            return refused
        return None

    def give_up_tools(self) -> None:
        self.output = "json_schema" if self._schemas else "json_object"
        self.fields.pop("parallel_tool_calls", None)

    def allow_longer(self) -> None:
        for name in {"max_tokens", "max_completion_tokens"} & self.fields.keys():
            self.fields[name] = min(2 * self.fields[name], _MAX_TOKEN_LIMIT)
