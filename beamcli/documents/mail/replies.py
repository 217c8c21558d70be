"""What each person wrote in a mail's text, without the quotations, greeting and signature around it."""

import re

from beamcli.documents.prose import is_closed

_FROM = re.compile(r"\*?(?:From|Von|De|Van|Da|Från|Fra|Od) ?:\*? *(.+)")
_HEADER = re.compile(
    r"\*?(?:Sent|Date|To|Cc|Bcc|Subject|Reply-To|Importance|Attachments|Gesendet|Datum|An|Betreff|Envoyé|À"
    r"|Objet|Enviado(?: el)?|Fecha|Para|Asunto|Verzonden|Aan|Onderwerp|Inviato|A|Oggetto|Skickat|Till) ?:"
)
_DIVIDER = re.compile(r"-{2,} ?\w[\w ]{5,40}-{2,}|_{10,}|Begin forwarded message:")
_FORWARD = re.compile(r"(?i)forwarded|weitergeleitet|transféré|reenviado")
# "On Monday, Ann <ann@example.org> wrote:", in any language.
_ATTRIBUTION = re.compile(
    r"(?:^(?:On|Am|Le|El|Op|Il) .*\d{4}|\d:\d\d|@|wrote|writes|schrieb|écrit|escribió).{0,200}:$"
)
_ATTRIBUTION_OPENING = re.compile(r"(?:On|Am|Le|El|Op|Il) .*\d")
_UNQUOTED_REPLY = re.compile(r"On .{0,80}\d:\d\d.{0,120}@.{0,80} wrote:")
_GREETING = re.compile(
    r"(?i:hi|hello|hey|dear|good (?:morning|afternoon|evening)|hallo|liebe[r]?|bonjour)"
    r"(?:,? (?:all|everyone|team|there|both|folks|and|[A-Z][\w.'’-]*)){0,4}[,:!.]?"
)
_SIGN_OFF = re.compile(
    r"(?i)--|(?:(?:best|kind|warm|many|with)\s+)*(?:regards|wishes|thanks|thank you|cheers|best|sincerely"
    r"|yours(?: \w+)?|all the best|cordialement|(?:viele|beste|mit freundlichen) grüßen?)[,.!]?"
)
_FOOTER = re.compile(
    r"(?i)^sent from (?:my|outlook|mail)\b.{0,40}$|^get outlook for|intended (?:only|solely) for the"
    r"|not the intended recipient|^you received this message because|^to unsubscribe\b|^\S+ mailing list\b"
)
_SIGNATURE_LINES = 14
_SENTENCE_WORDS = 4


def sender_name(address: str) -> str:
    name, _, mailbox = address.partition("<" if "<" in address else "[mailto:")
    if commented := re.fullmatch(r"\S+(?:@| at )\S+ \((.+)\)", name.strip()):
        name = commented[1]
    name = name.strip(" \"'*") or mailbox.strip("<>] ")
    if inverted := re.fullmatch(r"([\w'’-]+), ([\w'’ -]+)", name):
        name = f"{inverted[2]} {inverted[1]}"
    return " ".join(name.replace(":", " ").split())


def writings(sender: str, text: str, *, is_forward: bool) -> list[tuple[str, str]]:
    """Each writer's name and words, the earliest first. Only a forward has others than the sender's."""
    lines = text.split("\n")
    if is_forward:
        lines = _with_forward_unquoted(lines)
    parts: list[tuple[str, list[str]]] = [(sender, [])]
    index = 0
    while index < len(lines):
        own = parts[-1][1]
        end = _header_end(lines, index)
        if end == index:
            own.append(lines[index])
            index += 1
            continue
        while own and (not own[-1].strip() or _DIVIDER.fullmatch(own[-1].strip())):
            is_forward |= bool(_FORWARD.search(own.pop()))
        if not is_forward:
            break
        parts.append((sender_name(lines[index].partition(":")[2]), []))
        index = end
    return [(name, _without_frame(_without_quotations(own), name)) for name, own in reversed(parts)]


def _with_forward_unquoted(lines: list[str]) -> list[str]:
    start = next((index for index, line in enumerate(lines) if line.startswith(">") and line.strip("> ")), 0)
    if _FROM.match(lines[start].lstrip("> ")):
        lines[start:] = [line.removeprefix(">").removeprefix(" ") for line in lines[start:]]
    return lines


def _header_end(lines: list[str], start: int) -> int:
    """Where a copy of an earlier mail's header ends, or `start` if none opens there."""
    if not _FROM.match(lines[start]):
        return start
    end, fields = start + 1, 0
    for index, line in enumerate(lines[start + 1 : start + 20], start + 1):
        if _HEADER.match(line):
            end, fields = index + 1, fields + 1
        elif line.strip() and not ("@" in line and index == end):
            break
        elif line.strip():
            end += 1
    return end if fields > 1 else start


def _without_quotations(lines: list[str]) -> list[str]:
    """Answers between and under the quotations stay."""
    kept: list[str] = []
    for index, line in enumerate(lines):
        if line.lstrip(" ").startswith(">") and not re.match(r" *>=?\d", line):
            while kept and not kept[-1].strip():
                kept.pop()
            if kept and _ATTRIBUTION.search(kept[-1][-300:].rstrip()):
                is_wrapped = (
                    not _ATTRIBUTION_OPENING.match(kept.pop())
                    and kept
                    and _ATTRIBUTION_OPENING.match(kept[-1])
                )
                del kept[len(kept) - bool(is_wrapped) :]
            kept.append("")
        elif _UNQUOTED_REPLY.fullmatch(line.strip()) and not any(
            ">" in below[:2] for below in lines[index + 1 : index + 4]
        ):
            break
        else:
            kept.append(line)
    return kept


def _without_frame(lines: list[str], sender: str) -> str:
    paragraphs = [part for part in re.split(r"\n\s*\n", "\n".join(lines).strip()) if part]
    while paragraphs[1:] and _FOOTER.search(" ".join(paragraphs[-1].split()).lstrip("-_ ")):
        paragraphs.pop()
    lines = "\n\n".join(paragraphs).split("\n")
    filled = [index for index, line in enumerate(lines) if line.strip()]
    start = 1 if len(filled) > 1 and _GREETING.fullmatch(lines[0].strip()) else 0
    names = {sender.lower(), sender.lower().partition(" ")[0]}
    for index in filled[start + 1 :][-_SIGNATURE_LINES:]:
        line = lines[index].strip()
        if lines[index] == "-- ":
            return "\n".join(lines[start:index])
        below = "\n".join(lines[index + 1 :]).strip()
        is_name = line.lower().lstrip("-–~ ") in names and not lines[index - 1].rstrip().endswith(":")
        if (
            (is_name and "\n\n" not in below)
            or line == "--"
            or (_SIGN_OFF.fullmatch(line) and _opens_with_name(below, names))
        ):
            return "\n".join(lines[start:index] + _postscript(lines[index + 1 :]))
    return "\n".join(lines[start:])


def _opens_with_name(text: str, names: set[str]) -> bool:
    words = text.partition("\n")[0].lstrip("-–~").split()
    is_capitalized = len(words) < 5 and all(word[0].isupper() for word in words)
    return is_capitalized or words[0].lower().strip(",") in names


def _postscript(lines: list[str]) -> list[str]:
    """The sentences under a sign-off, as opposed to a name, a post and a telephone number."""
    for index, line in enumerate(map(str.strip, lines)):
        words = line.split()
        is_wordy = sum(word.isalpha() and word.islower() for word in words) >= _SENTENCE_WORDS
        if (
            line.upper().startswith(("PS", "P.S"))
            or is_wordy
            or (is_closed(line) and words[-1].islower() and len(words) > 1)
        ):
            return ["", *lines[index:]]
    return []
