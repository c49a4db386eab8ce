"""Settings, from the environment and then the `.env` file. Never from the working directory."""

import difflib
import os
import re
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import Annotated, Any
from zoneinfo import ZoneInfo

import dotenv.parser
import tzlocal
from cronsim import CronSim, CronSimError
from pydantic import BeforeValidator, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from core.errors import OutcomeError
from core.home import Home
from core.thresholds import Thresholds, check_confidence

PREFIX = "OUTCOME_"
TOKEN_SHAPE = re.compile(r"\d+:[\w-]+", re.ASCII)
_DEFAULT = Thresholds()
_CRON_NICKNAMES = {"@daily": "0 0 * * *", "@weekly": "0 0 * * 0", "@monthly": "0 0 1 * *"}
_PROXIES = ("HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY")
_NO_COUNT_RULE = "labels now roll a version back only when it is worse than its baseline"
_GONE = dict.fromkeys(("label_rule", "bad_label_margin", "label_window"), _NO_COUNT_RULE)

TelegramId = Annotated[int, Field(gt=-(2**63), lt=2**63)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        hide_input_in_errors=True,
        str_strip_whitespace=True,
    )

    database_url: SecretStr | None = None
    telegram_token: SecretStr | None = None
    telegram_api_url: str = "https://api.telegram.org"
    allowed_users: Annotated[tuple[TelegramId, ...], NoDecode] = ()
    chat_id: TelegramId | None = None
    owner: Annotated[int, Field(gt=0, lt=2**63)] | None = None
    topic_id: int | None = Field(default=None, ge=1, lt=2**31)
    digest_cron: str = "0 9 * * 0"
    timezone: str | None = None
    tap_guard_seconds: float = Field(default=0.4, ge=0, le=5)
    webhook_url: str | None = None
    webhook_secret: SecretStr | None = None
    webhook_host: str = "127.0.0.1"
    webhook_port: int = Field(default=8080, ge=1, le=65535)
    mail_url: str | None = None
    mail_password: SecretStr | None = None
    mail_password_command: str | None = None
    mail_token_command: str | None = None
    harness: str | None = None
    model: str | None = None
    cooldown_seconds: int = Field(default=_DEFAULT.cooldown_seconds, ge=0, le=10**9)
    install_min_helped: int = Field(default=_DEFAULT.install_min_helped, ge=1)
    install_margin: int = Field(default=_DEFAULT.install_margin, ge=1)
    revert_min_hurt: int = Field(default=_DEFAULT.revert_min_hurt, ge=1)
    confidence: Annotated[float, BeforeValidator(check_confidence)] = _DEFAULT.confidence

    @property
    def zone(self) -> tzinfo:
        try:
            return ZoneInfo(self.timezone) if self.timezone else tzlocal.get_localzone()
        except (LookupError, ValueError):
            raise OutcomeError(
                f"{variable('timezone')}: this machine's zone has no name that is known."
                " Set one, such as Europe/Berlin."
            ) from None

    @property
    def thresholds(self) -> Thresholds:
        return Thresholds(**{name: getattr(self, name) for name in vars(_DEFAULT)})

    @field_validator("allowed_users", mode="before")
    @classmethod
    def _split_ids(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        ids = re.findall(r"[^\s,;\[\]]+", value)
        if not all(user.isdecimal() for user in ids):
            raise ValueError("give numeric Telegram user ids with commas between, such as 123,456")
        return ids

    @field_validator("telegram_token")
    @classmethod
    def _check_token(cls, token: SecretStr | None) -> SecretStr | None:
        if token and not TOKEN_SHAPE.fullmatch(token.get_secret_value()):
            raise ValueError("this is not a token; @BotFather gives digits, a colon, then letters")
        return token

    @field_validator("webhook_secret")
    @classmethod
    def _check_webhook_secret(cls, secret: SecretStr | None) -> SecretStr | None:
        if secret and not re.fullmatch(r"[A-Za-z0-9_-]{1,256}", secret.get_secret_value()):
            raise ValueError("use up to 256 letters, digits, _ and -")
        return secret

    @field_validator("telegram_api_url", "webhook_url")
    @classmethod
    def _check_url(cls, url: str | None) -> str | None:
        if url and not re.fullmatch(r"https?://[^\s/]+\S*", url):
            raise ValueError("give an address that starts with https:// or http://")
        return url

    @field_validator("telegram_api_url")
    @classmethod
    def _keep_base(cls, url: str) -> str:
        return url.rstrip("/")

    @field_validator("digest_cron")
    @classmethod
    def _check_cron(cls, expression: str) -> str:
        expression = _CRON_NICKNAMES.get(expression.strip().lower(), expression)
        try:
            next(CronSim(expression, datetime.now(UTC)))
        except (CronSimError, StopIteration) as error:
            cause = str(error).lower() or "it never fires"
            raise ValueError(f"{cause}; Sunday at nine is '0 9 * * 0'") from None
        return expression

    @field_validator("timezone")
    @classmethod
    def _check_zone(cls, name: str | None) -> str | None:
        try:
            return name and ZoneInfo(name).key
        except (KeyError, ValueError, OSError):
            raise ValueError("give a zone's exact name, such as Europe/Berlin") from None


def variable(field: str) -> str:
    return PREFIX + field.upper()


def load_settings(home: Home, **overrides: Any) -> Settings:
    file = home.env_file
    if home.chosen_env_file and not file.is_file():
        raise OutcomeError(f"OUTCOME_ENV_FILE: there is no file {file}.")
    try:
        _refuse_unreadable_lines(file)
        _export_proxies(home)
        return Settings(_env_file=file, **overrides)
    except UnicodeDecodeError:
        raise OutcomeError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        cause = first["msg"].removeprefix("Value error, ")
        raise OutcomeError(f"{variable(str(first['loc'][0]))}: {cause}.") from None


def create_env_file(home: Home) -> None:
    if not home.env_file.exists():
        home.env_file.parent.mkdir(parents=True, exist_ok=True)
        home.env_file.touch(mode=0o600)


def save_setting(home: Home, field: str, value: str) -> None:
    """Other lines stay as they are, and the file becomes private."""
    create_env_file(home)
    file = home.env_file.resolve()  # A link into a dotfiles repository must stay a link.
    file.chmod(0o600)
    dotenv.set_key(file, variable(field), _quoted(value), quote_mode="never")


def remove_setting(home: Home, field: str) -> None:
    if variable(field) in _saved(home):
        dotenv.unset_key(home.env_file.resolve(), variable(field))


def unsaved_proxies(home: Home) -> list[str]:
    """The proxy variables that this shell has, and that a service would lack."""
    return [name for name in _PROXIES if _exported(name) and not _saved(home).get(name)]


def gone_names(home: Home) -> dict[str, str]:
    """Settings of an earlier release that are still set and do nothing, each with the reason."""
    given = {name.upper() for name, value in (_saved(home) | os.environ).items() if value}
    return {variable(field): why for field, why in _GONE.items() if variable(field) in given}


def misspelt_names(home: Home) -> dict[str, str]:
    """Names that are ignored although they resemble a setting, each with that setting."""
    known = [variable(field) for field in (*Settings.model_fields, "home", "env_file")]
    given = {name.upper() for name in (*os.environ, *_saved(home))}
    return {
        name: alike[0]
        for name in sorted(given.difference(known, map(variable, _GONE)))
        if name.startswith(PREFIX)
        and (alike := difflib.get_close_matches(name, known, n=1, cutoff=0.8))
    }


def is_only_in_environment(home: Home, field: str) -> bool:
    """Whether a process that this shell did not start would get another value."""
    name = variable(field)
    return os.environ.get(name, "") not in ("", _saved(home).get(name))


def _quoted(value: str) -> str:
    """The file's reader expands ${NAME} even in quotes, so a dollar is given as a default."""
    if re.fullmatch(r"[\w@%+=:,./?&-]*", value):
        return value
    return "'{}'".format(re.sub(r"[\\']", r"\\\g<0>", value).replace("${", "${:-$}{"))


def _export_proxies(home: Home) -> None:
    """The HTTP client looks for them in the environment alone."""
    for name, value in _saved(home).items():
        if value and name in _PROXIES and not _exported(name):
            os.environ[name] = value


def _exported(name: str) -> bool:
    return bool(os.environ.get(name) or os.environ.get(name.lower()))


def _saved(home: Home) -> dict[str, str | None]:
    try:
        values = dotenv.dotenv_values(home.env_file, encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError):  # `load_settings` is the one to report it.
        return {}
    return {name.upper(): value for name, value in values.items()}


def _refuse_unreadable_lines(file: Path) -> None:
    """The parser would skip such a line, and the hook would then write to the wrong ledger."""
    if not file.is_file():
        return
    with file.open(encoding="utf-8-sig") as text:
        for binding in dotenv.parser.parse_stream(text):
            if binding.error and (name := re.search(rf"(?i){PREFIX}\w+", binding.original.string)):
                raise OutcomeError(
                    f"{name[0].upper()}: its line in {file} is not NAME=value. Is a quote open?"
                )
