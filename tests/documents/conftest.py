import io
import zipfile

import pytest

from beamcli.documents import ocr, read_document
from beamcli.errors import InputError


@pytest.fixture
def read(tmp_path):
    """Save content under a name, and read it back as a document."""

    def save_and_read(content, name="document", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_document(path, **options)

    return save_and_read


@pytest.fixture
def blocks(read):
    return lambda *arguments, **options: read(*arguments, **options).text.split("\n\n")


@pytest.fixture
def refusal(read):
    """The message with which content is refused, which must be one line with a cause and a fix."""

    def message(*arguments, **options):
        with pytest.raises(InputError) as raised:
            read(*arguments, **options)
        assert "\n" not in str(raised.value)
        assert "; " in str(raised.value)
        return str(raised.value)

    return message


@pytest.fixture
def without_ocr(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)


@pytest.fixture
def turns():
    """Each turn's speaker and words."""
    return lambda document: [
        (document.text[slice(*turn.speaker)], document.text[turn.start : turn.end]) for turn in document.turns
    ]


@pytest.fixture
def zipped():
    def build(members):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return buffer.getvalue()

    return build
