"""Files to clean text. Importing this package loads no format library."""

from beamcli.documents.document import Document
from beamcli.documents.formats import FORMATS
from beamcli.documents.reading import document_from_text, read_document
from beamcli.documents.walking import find_documents

__all__ = ["FORMATS", "Document", "document_from_text", "find_documents", "read_document"]
