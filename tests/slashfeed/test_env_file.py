import pytest
from django.core.exceptions import ImproperlyConfigured

from slashfeed.env_file import read_env_file
from tests.support.instance import Instance


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / ".env").write_bytes(text.encode(encoding))
        return read_env_file(tmp_path / ".env")

    return read


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("KEY=abc#123", "abc#123"),
        ('KEY="abc #123"', "abc #123"),
        ("KEY=abc  # a remark", "abc"),
        ("  export KEY = 'a b'  ", "a b"),
        ('KEY="a b"  ', "a b"),
        ("KEY=pa$$word${HOME}", "pa$$word${HOME}"),
    ],
)
def test_a_value_is_read_whole(read, line, value):
    assert read(f"# A comment\n\n{line}\n") == {"KEY": value}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_is_read(read, encoding):
    assert read("A=café\r\nB=2\r\n", encoding) == {"A": "café", "B": "2"}


@pytest.mark.parametrize("line", ["KEY: secret", "KEY secret", 'KEY="secret', "secret", "KEY=secret\0"])
def test_a_bad_line_is_named_by_its_number_alone(read, line):
    with pytest.raises(ImproperlyConfigured, match=r"^Line 3 of") as raised:
        read(f"A=1\n\n{line}\n")
    assert "secret" not in str(raised.value).partition(".env")[2]


def test_the_file_fills_in_only_what_the_environment_leaves_unset(tmp_path):
    (tmp_path / ".env").write_text("SLASHFEED_SITE_INTERVAL=soon\nSLASHFEED_KEEP_DAYS = many\n")
    done = Instance(tmp_path, SLASHFEED_SITE_INTERVAL="0").run("check", check=False)
    assert done.stderr.startswith("Error: SLASHFEED_KEEP_DAYS must be")


def test_a_misspelt_name_is_pointed_out(tmp_path):
    names = ("SLASHFEED_ALLOW_NETWORK", "slashfeed_keep_days", "SLASHFEED_PORT", "SLASHFEED_S3_SECRET_KEY")
    (tmp_path / ".env").write_text("".join(f"{name}=1\n" for name in names))
    warnings = Instance(tmp_path).run("check").stderr
    assert "SLASHFEED_ALLOW_NETWORK is not a setting. Did you mean SLASHFEED_ALLOW_NETWORKS?" in warnings
    assert [name in warnings for name in names] == [True, True, False, False]
