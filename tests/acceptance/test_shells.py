"""The rerun command, as each shell reads it."""

import json
import shlex
import shutil
import subprocess
import sys

import pytest

from agreement.acceptance.shells import command_line

WORDS = [
    *("week 1.csv", r"C:\My data\week.csv", "C:\\My data\\", "it's", "Ana\u2019s", 'say "hi"', 'a\\"b', "a,b", "007"),
    *("100%", "%PATH%", "$HOME", "a&b|c>d^e", "(1)", "@x", "#1", "a;b", "`n", "./-x.csv", "-1.5", "1kb", "naïve", ""),
]


def test_a_posix_shell_reads_it_back():
    assert shlex.split(command_line(WORDS, "posix")) == WORDS


@pytest.mark.parametrize(
    ("word", "powershell", "cmd"),
    [
        ("--no-merge-spellings", "--no-merge-spellings", "--no-merge-spellings"),
        (r"C:\data\week.csv", r"C:\data\week.csv", r"C:\data\week.csv"),
        ("week 1.csv", "'week 1.csv'", '"week 1.csv"'),
        ("a,b", "'a,b'", '"a,b"'),
        ("R&D's $5", "'R&D''s $5'", '"R&D\'s $5"'),
        ("Ana\u2019s", "'Ana\u2019\u2019s'", '"Ana\u2019s"'),
        ('a "b" c', "'a \"b\" c'", '"a ""b"" c"'),
        ("C:\\My data\\", "'C:\\My data\\'", '"C:\\My data\\\\"'),
        ("a%PATH%", "'a%PATH%'", '"a"^%"PATH"^%'),
        ("", "''", '""'),
    ],
)
def test_the_windows_shells_get_their_own_quotes(word, powershell, cmd):
    assert (command_line([word], "powershell"), command_line([word], "cmd")) == (powershell, cmd)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pwsh"), reason="PowerShell is not on the PATH")
def test_powershell_reads_it_back():
    line = command_line(
        [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))", *WORDS], "powershell"
    )
    ran = subprocess.run(["pwsh", "-NoProfile", "-Command", f"& {line}"], capture_output=True, text=True, check=True)
    assert json.loads(ran.stdout) == WORDS


def test_the_report_gives_each_shell_its_command(command, save):
    given = save("item,annotator,label\n1,a,x\n", "week 1.csv"), "--terms", save("[delivery]\nitems = 1", "terms.toml")
    report = json.loads(command("accept", *given, "--format", "json")[1])
    assert report["commands"]["posix"] == report["command"]
    assert f'"{given[0]}"' in report["commands"]["cmd"]
    assert report["commands"]["cmd"].replace("json", "text") in command("accept", *given)[1]
