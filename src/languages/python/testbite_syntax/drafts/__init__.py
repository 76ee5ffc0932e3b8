"""Reads a test file for src/trial/drafts/, whose reading.ts gives the shape of the answer."""

from ..comments import comments_in
from ..wire import Json, WriteSpan
from .file import Change, TestFile
from .objections import objections_in
from .parts import Splitter
from .seeding import seeds_for
from .sharing import Sharing


def draft(request: Json, write: WriteSpan) -> object:
    file = TestFile(request["text"])
    splitter = Splitter(file)
    objections = {splitter.index_at(node): why for node, why in objections_in(file, request.get("subject"))}

    for at, part in enumerate(splitter.parts):
        if any(splitter.parts[other].test for other in part.needs - {at}):
            objections.setdefault(at, "leans")
    sharing = Sharing(file, splitter)

    def written(changes: list[Change]) -> list[object]:
        return [{**write(span), "text": text} for span, text in changes]

    parts = []
    for at, part in enumerate(splitter.parts):
        fields = {
            "role": part.role,
            "shape": part.shape,
            "parent": part.parent,
            "needs": sorted(part.needs),
            "filler": part.filler,
            "objection": objections.get(at),
            "test": part.test and {**part.test, "numbering": written(part.numbering)},
            "kind": sharing.kinds.get(at),
            "spreads": at in sharing.spreading,
            "list": sharing.lists.get(at),
            "declares": [{**name, "numbering": written(numbering)} for name, numbering in sharing.names.get(at, [])],
        }
        parts.append({**write(part.span), **{key: value for key, value in fields.items() if value is not None}})
    comments = [write(comment.span) for comment in comments_in(file)]
    return {"parts": parts, "comments": comments, "outside": sharing.outside(), "mends": written(seeds_for(file))}
