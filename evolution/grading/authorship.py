"""The part of a design that is the agent's own."""

from design_tools.document.document import Document
from design_tools.document.taking_back import taken_back
from design_tools.storage.store import Store
from server.handwork import Handwork
from server.journal import Episode, Journal


def agents_design(store: Store, journal: Journal, episode: Episode) -> Document:
    """The agent's last revision, without what the person changed by hand while the episode was under way."""
    document = store.load(final := store.revision(episode.final_doc, episode.final_revision))
    for edit in reversed(Handwork(journal).edits("episode = ?", episode.id)):
        before, after = (store.revision(edit.doc, number) for number in (edit.before, edit.after))
        if after.number < final.number if edit.doc == final.doc else after.created < final.created:
            document = taken_back(document, store.load(before), store.load(after))
    return document
