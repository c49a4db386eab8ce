"""The secrets here are made up, and assembled so that no scanner takes them for real ones."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.secrets import holds_secret, mask


def noise(length):
    return ("q7Zx2Lm9Rt4Vb8Kc" * 12)[:length]


PASSWORD = "hunter" + "2!x"
WORD = "sword" + "fish"
KEYS = {
    "anthropic": "sk-" + "ant-api03-" + noise(40) + "_-" + noise(53),
    "openai": "sk-" + "proj-" + noise(60) + "-" + noise(60),
    "openai-old": "sk-" + noise(48),
    "github": "gh" + "p_" + noise(36),
    "github-fine-grained": "github" + "_pat_" + noise(22) + "_" + noise(59),
    "gitlab": "gl" + "pat-" + noise(20),
    "aws": "AK" + "IA" + noise(16).upper(),
    "slack": "xo" + "xb-1234567890-1234567890123-" + noise(24),
    "stripe": "sk" + "_live_" + noise(99),
    "google": "AI" + "za" + noise(35),
    "google-oauth": "ya" + "29.a0" + noise(80),
    "telegram": "1234567890" + ":AA" + noise(33),
    "sendgrid": "SG" + "." + noise(22) + "." + noise(43),
    "discord": "M" + noise(25) + "." + noise(6) + "." + noise(38),
    "jwt": "ey" + "J" + noise(33) + ".eyJ" + noise(70) + "." + noise(43),
}


def pem(edge, kind="RSA "):
    return f"-----{edge} {kind}PRIVATE" + " KEY-----"


@pytest.mark.parametrize("key", KEYS.values(), ids=KEYS)
@pytest.mark.parametrize(
    "text", ["{}", "Use {}.", '{{"k": "a\\n{}"}}', "/bot{}/getMe", "鍵は{}です"]
)
def test_a_known_kind_of_key_is_masked_whole(text, key):
    assert mask(text.format(key)) == text.format("[secret]")
    assert holds_secret(text.format(key))


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("password: {}", PASSWORD),
        ("Password: {}\nUser: al", WORD),
        ("- **Password:** {}", PASSWORD),
        ("**Password**: `{}`", WORD),
        ("The password is {}.", WORD),
        ("the password is {} and the user is al", WORD),
        ("Your temporary password is: {}, so change it", PASSWORD),
        ("The password for the staging site is {} until May", PASSWORD),
        ("Log in with password {} today", PASSWORD),
        ("My password is **{}**", WORD),
        ('{{"password": "{}", "user": "al"}}', 'two \\" words'),
        ("passphrase = '{}'", "correct horse battery"),
        ("Passphrase: {}\nThanks", "correct horse battery"),
        ("| Password | {} |", PASSWORD),
        ("secret: none password={}", WORD),
        ("TOKEN={}\nDEBUG=1", noise(190)),
        ("DB_PASS={}", "abc"),
        ("PASSWORD={}", "$tr0ng(Pw"),
        ("PASSWORD={}", "(" + PASSWORD),
        ("PASSWORD={}", "My" + "Pass(1)"),
        ("export API_KEY={}", WORD),
        ("ACME_KEY={}", noise(32)),
        ("aws_secret_access_key = {}", noise(20) + "/+" + noise(18)),
        ("clientSecret: '{}',", noise(24)),
        ("Our API key is {}.", noise(32)),
        ("https://example.com/?access_token={}&page=2", noise(30)),
        ("Server=db;Pwd={};Port=1", PASSWORD),
        ("postgres://al:{}@db.example.com:5432/app", "p@ss:" + PASSWORD),
        ("redis://:{}@localhost", WORD),
        ("Authorization: Bearer {}", noise(40)),
        ("Authorization: Basic {}", noise(18) + "=="),
        ("Send it as bearer {}.", noise(30)),
        ("curl -s -u al:{} example.com", PASSWORD),
        ("login --password {} --quiet", PASSWORD),
        ("./check.sh --db-password '{}' -v", "two words"),
        ("Visa {}, exp 04/28", "4111 1111 1111 1111"),
        ("Wire it to {} EUR only", "BE68 5390 0754 7034"),
        ("https://hooks.slack.com/services/{}", "T0123/B0456/" + noise(24)),
        ("Password:\n{}\nThanks", "Welcome" + "2031"),
        ("**Password**\n\n`{}`", PASSWORD),
        ("Password (temporary) — {}.", PASSWORD),
        ("I set the password to {}.", "Welcome" + "2031"),
        ("The password for the staging admin portal is {}", PASSWORD),
        ("| User | Password |\n|---|---|\n| al | {} |", PASSWORD),
        ("user: al, pw: {}", PASSWORD),
        ("Passwort: {}", PASSWORD),
        ("密码：{}", PASSWORD),
        ("<password>{}</password>", PASSWORD),
        ('{{\\"password\\": \\"{}\\"}}', PASSWORD),
        ("DB_PASSWORD_PROD={}", PASSWORD),
        ("PIN: {}", "4829" + "13"),
        ("mysql -u root -p{} shop", WORD),
        ("Your API key:\n```\n{}\n```", noise(32)),
        ("os.environ['API_KEY_PROD'] = '{}'", noise(32)),
        ('<add key="ApiKey" value="{}"/>', noise(32)),
        ("https://example.com/a?v=1&sig={}&page=2", noise(40)),
        ("Cookie: session={}", "0f" * 16),
        ("https://{}@git.example.com/app.git", noise(32)),
        ("postgres://al:{}@db/app", "a/b+" + noise(8)),
        ("Use {} for now.", "acme" + "_live_" + noise(32)),
        ("Use {} for now.", "key" + "-" + "0f" * 16),
        ("> {}\n\nThe rest was cut.", f"{pem('BEGIN')}\n> {noise(64)}\n> {noise(64)}"),
        ("Key:\n{}\nThanks", f"{pem('BEGIN')}\n{noise(64)}\nab==\n{pem('END')}"),
        ('"{}\\n"', f"{pem('BEGIN', '')}\\n{noise(64)}\\n{pem('END', '')}"),
        ("{}\n\nThat is all I have.", f"{pem('BEGIN', 'OPENSSH ')}\n{noise(70)}\n{noise(70)}"),
    ],
)
def test_a_secret_is_known_by_what_surrounds_it(text, secret):
    assert mask(text.format(secret)) == text.format("[secret]")


@pytest.mark.parametrize(
    "text",
    [
        "The quote is $12,400.00 for 40 seats; write to al@example.com by 10:30.",
        "See https://example.com:8443/a?mail=al@example.com and git@example.com:al/app.git",
        "https://docs.example.com/d/1" + noise(43) + "/edit",
        "Commit 9fceb02d0ae598e95dc970b74767f19372d61af8, id 123e4567-e89b-12d3-a456-426614174000",
        "The secret: consistency. Our secret is customer-obsession.",
        'Our secret is "listening". The key is timing. A token: 2024.',
        "The password is incorrect. Your password was changed. The password is part of the form.",
        "Forgot your password: click the link. Password: required",
        "Reset your password: https://example.com/reset",
        "Change your password today, with password 2FA or a password manager.",
        "The token is valid for 30 days, and the bearer of this letter may collect it.",
        "A risk-assessment-and-mitigation-plan for the task-management-platform",
        "API_KEY=$API_KEY TOKEN=${TOKEN} password: <your password> secret={{ vault }}",
        "API_KEY=your-api-key-here api_key: YOUR_API_KEY password=******** token=sk-...",
        "Authorization: Bearer $TOKEN or Authorization: Bearer YOUR_TOKEN",
        "postgres://user:password@localhost/app and postgres://al:${PASSWORD}@db/app",
        "api_key = os.environ['API_KEY']\npassword = getpass()\ntoken = settings.token",
        "def login(password: str, token=None, max_tokens=100000): ...",
        "Passwords are hashed with Argon2id or PBKDF2-SHA256; ask help2@example.com or see 2.4.1.",
        "The key change is in 9fceb02d0ae598e95dc970b74767f19372d61af8 and src/Auth2/Keys3.java.",
        "The key class is AbstractOAuth2TokenRequestFactory, in test_Base64EncodedRequestParser.",
        f"Key points are in https://docs.example.com/d/1{noise(43)}/edit",
        f"integrity sha512-{noise(86)}==",
        "Visa 4111 1111 1111 1112 and IBAN BE68 5390 0754 7035 fail their check digits.",
        "Invoice no. 4111111111111111 is due, and --password is the flag to use.",
        "Password:\n\nChoose one that you use nowhere else.",
        f"A key file starts with {pem('BEGIN')} on its own line.",
    ],
)
def test_ordinary_text_and_placeholders_are_left_alone(text):
    assert mask(text) == text
    assert not holds_secret(text)


def test_a_key_that_two_rules_find_leaves_one_mask():
    text = f"GITHUB_TOKEN={KEYS['github']} then {KEYS['aws']}"
    assert mask(text) == "GITHUB_TOKEN=[secret] then [secret]"


def test_an_aws_secret_is_known_by_the_key_id_before_it():
    assert mask(f"{KEYS['aws']},{noise(20)}/{noise(19)}") == "[secret],[secret]"


def test_a_secret_that_was_labelled_once_is_masked_wherever_it_recurs():
    told, used = f"The password is {PASSWORD}.", f"Type `{PASSWORD}` to get in."
    assert PASSWORD not in mask(f"{used} {told}")
    assert mask(used, beside=told) == "Type `[secret]` to get in."


def test_masked_text_holds_no_secret():
    masked = mask(f"password: {PASSWORD}. ftp://al:{WORD}@host TOKEN='{KEYS['jwt']}'")
    assert masked == "password: [secret]. ftp://al:[secret]@host TOKEN='[secret]'"
    assert not holds_secret(masked)


@given(st.text(), st.sampled_from(list(KEYS.values())), st.text())
def test_no_text_around_a_key_hides_it(before, key, after):
    assert key[-12:] not in mask(f"{before} {key} {after}")


@pytest.mark.parametrize(
    "unit",
    [
        "password=",
        "token:",
        "boteyJ",
        "://a:",
        pem("BEGIN"),
        "sk-",
        "1",
        "key ",
        "a_",
        "4 ",
        "de89 ",
        "login / ",
    ],
)
def test_a_key_is_found_at_the_end_of_a_long_repetitive_text(unit):
    assert mask(f"{unit * (100_000 // len(unit))}\n. {KEYS['aws']}").endswith(". [secret]")
