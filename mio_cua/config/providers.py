"""Provider profiles, and which endpoint, model and key the settings mean."""

import os
import re
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict

from mio_cua.config.settings import Settings
from mio_cua.core.errors import UsageError, nearest
from mio_cua.core.tables import load_table

STEPS = "steps"
_OTHER_NAMES = {"llamacpp": "llama.cpp", "llama-server": "llama.cpp", "lm-studio": "lmstudio", "lm studio": "lmstudio"}
# Families that take images, whoever serves them. Some servers drop an image without a word, so others get none.
_TAKES_IMAGES = re.compile(
    r"gpt-(4o|4\.1|4-turbo|[5-9])|\bo[134]\b(?!-mini)|o4-mini|claude|gemini|gemma-?[34](?!n|:1b|-1b)|deepseek-flash"
    r"|qwen3\.[5-9]-(plus|flash)|qwen3\.8-max|kimi-k(2\.[5-9]|[3-9])|glm-[\d.]+v|glm-5\.3-flash|doubao-seed"
    r"|(\b|\d)vl\b|vision|llava|omni|pixtral|minicpm-v",
    re.IGNORECASE,
)


class Profile(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    base_url: str = ""
    other_hosts: tuple[str, ...] = ()
    key_env: str | None = None  # none for a server that needs no key
    model: str | None = None
    temperature: float | None = 0
    token_limit: int = 8192  # room to think before the answer; doubled when a reply is cut
    token_limit_field: str = "max_tokens"
    plans: bool = True  # it is asked for plain steps in one call; else for a tool call for each action
    history_tokens: int = 24_000
    force_tools: bool = True  # tool_choice "required"
    json_schema: bool = True  # else response_format can only ask for a JSON object
    extra: dict[str, dict[str, Any]] = {}  # more request fields, for the models that match each pattern


@cache
def profiles() -> dict[str, Profile]:
    table = load_table(__package__, "providers.yaml")
    return {name: Profile.model_validate(entry) for name, entry in table.items()}


@dataclass(frozen=True)
class Endpoint:
    provider: str
    profile: Profile
    base_url: str
    model: str
    images: bool
    plans: bool
    key_env: str | None
    key: str | None = field(default=None, repr=False)


def key_variables(settings: Settings) -> set[str]:
    return {settings.api_key_env, *(profile.key_env for profile in profiles().values() if profile.key_env)}


def provider_name(settings: Settings) -> str:
    if not settings.provider:
        return "openai" if settings.model or settings.base_url or os.environ.get(settings.api_key_env) else STEPS
    name = _OTHER_NAMES.get(settings.provider, settings.provider)
    if name != STEPS and name not in profiles():
        raise UsageError(
            'There is no provider "{name}"; the nearest is "{near}".',
            "`mio-cua providers` lists them. For any other, give --base-url.",
            name=name,
            near=nearest(name, [STEPS, *profiles()]),
        )
    return name


def endpoint_of(settings: Settings) -> Endpoint:
    name = provider_name(settings)
    profile = profiles()[name]
    # The openai library's own variable: whoever set it keeps that server's key in OPENAI_API_KEY.
    own_url = settings.base_url or (os.environ.get("OPENAI_BASE_URL") if name == "openai" else None)
    key_env = profile.key_env
    if "api_key_env" in settings.model_fields_set:
        other_keys = {other.key_env for other in profiles().values()} - {profile.key_env}
        key_env = settings.api_key_env if own_url or settings.api_key_env not in other_keys else key_env
    key = os.environ.get(key_env, "").strip() if key_env else ""
    if profile.key_env and not key and not own_url:
        raise UsageError("{provider} needs an API key.", "Set the variable {name}.", provider=name, name=key_env)
    if not (key.isascii() and key.isprintable()):
        raise UsageError("The key in {name} holds a character that no key has.", "Copy it again.", name=key_env)
    if name == "openai" and own_url:
        profile = _profile_for(own_url)
    if not (model := settings.model or profile.model):
        raise UsageError("{provider} needs a model's name.", "Give it with --model.", provider=name)
    images = bool(_TAKES_IMAGES.search(model)) if settings.images is None else settings.images
    plans = profile.plans if settings.plans is None else settings.plans
    return Endpoint(name, profile, own_url or profile.base_url, model, images, plans, key_env, key or None)


def _profile_for(url: str) -> Profile:
    host = urlsplit(url).netloc
    known = (p for p in profiles().values() if host in (urlsplit(p.base_url).netloc, *p.other_hosts))
    return next(known, Profile(model=profiles()["openai"].model))
