import pytest

from agreement.cli import main


@pytest.fixture
def command(capfd):
    """Runs `agreement` with these arguments, and gives its exit status, output and notes."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return stopped.value.code, *capfd.readouterr()

    return run


@pytest.fixture
def save(tmp_path):
    """Writes text or bytes to a file, and gives its path."""

    def write(content, name="export.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def folder(save, tmp_path):
    """Writes files by name into a folder, and gives its path."""

    def write(files, name="export"):
        for file, content in files.items():
            save(content, f"{name}/{file}")
        return tmp_path / name

    return write
