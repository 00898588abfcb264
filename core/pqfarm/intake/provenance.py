"""Whose code it is, and on what terms."""

import re
from collections import Counter
from collections.abc import Iterable

from pqfarm.intake.upload import Upload, folders_above
from pqfarm.model.attribution import as_spdx

_MAX_CREDIT = 1_000
_HEAD = 20_000
_LICENCE_FILE = re.compile(r"(un)?licen[cs]e([-_.][\w.-]{1,20})?|copying(\.\w{1,10})?", re.I)
_SPDX = re.compile(r"SPDX-License-Identifier: *([\w.+() -]{1,100})")
_COPYRIGHT = re.compile(r"Copyright (?:\([Cc]\)|©|(?=\d{4}))[ \d,-]{0,40}([^\n*<\[]{3,150})")
_TELLING_PHRASES = {
    "CC0-1.0": "cc0",
    "Apache-2.0": "apache license",
    "MIT": "permission is hereby granted, free of charge",
    "ISC": "permission to use, copy, modify, and/or distribute",
    "Unlicense": "free and unencumbered software",
}


def is_licence_file(name: str) -> bool:
    return _LICENCE_FILE.fullmatch(name) is not None


class Licences:
    def __init__(self, upload: Upload) -> None:
        self._upload = upload
        self._by_folder: dict[str, str] = {}
        for path in sorted(upload.files):
            folder, _, name = path.rpartition("/")
            if is_licence_file(name):
                self._by_folder.setdefault(folder, path)

    def nearest(self, folder: str) -> str | None:
        """The text of the licence in `folder`, or in the closest folder above it."""
        for one in (folder, *folders_above(folder)):
            if path := self._by_folder.get(one):
                return self._upload.text(path)[:_HEAD]
        return None


def name_licence(text: str | None, sources: Iterable[str]) -> str | None:
    """A licence file comes first, and then the tag that most of the sources carry."""
    if text is None:
        tags = Counter(tag[1].strip() for one in sources if (tag := _SPDX.search(one[:_HEAD])))
        return as_spdx(tags.most_common(1)[0][0]) if tags else None
    if (tag := _SPDX.search(text)) and (tagged := as_spdx(tag[1])):
        return tagged
    flowing = " ".join(text.lower().split())
    named = [name for name, phrase in _TELLING_PHRASES.items() if phrase in flowing]
    if not named and "redistribution and use in source and binary forms" in flowing:
        named = ["BSD-3-Clause" if "endorse or promote" in flowing else "BSD-2-Clause"]
    if not named and flowing.startswith("public domain"):
        named = ["LicenseRef-Public-Domain"]
    return named[0] if len(named) == 1 else "LicenseRef-See-LICENSE"


def name_credit(authors: Iterable[str], texts: Iterable[str]) -> str | None:
    """The stated authors, or else the holders in the copyright lines."""
    holders = (match[1] for text in texts for match in _COPYRIGHT.finditer(text[:_HEAD]))
    names = (" ".join(name.split()).strip(" .,") for name in list(authors) or holders)
    listed = dict.fromkeys(name for name in names if name.isprintable() and _is_author(name))
    return ", ".join(listed)[:_MAX_CREDIT] or None


def _is_author(name: str) -> bool:
    """NIST's template for api.h carries its own author's notice into every submission."""
    return bool(name) and not name.startswith("Bassham, Lawrence")
