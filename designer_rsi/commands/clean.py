import time

import click

from server.settings import default_home


@click.command()
@click.option(
    "--keep-days", type=click.FloatRange(0), default=30, help="Revisions younger than this can still be undone."
)
def clean(keep_days: float) -> None:
    """Drop old revisions, deleted documents and unused assets. Checkpoints and what episodes need are kept."""
    from design_tools.clients.book import client_book
    from design_tools.storage import cleaning
    from design_tools.storage.store import Store
    from server.client_memory.approved import approved_among
    from server.handwork import Handwork
    from server.journal import Journal
    from server.retries import Retries

    episodes = (journal := Journal(default_home())).episodes("not private")
    revisions = {pin for e in episodes for pin in ((e.doc, e.start_revision), (e.final_doc, e.final_revision))}
    with client_book(default_home()) as book:
        docs = [doc for client in book.clients() for doc in book.documents_of(client.name)]
    revisions |= {(one.doc, one.revision) for one in approved_among(default_home(), journal, docs)}
    by_hand = Handwork(journal).edits("episode in (select id from episodes where not private)")
    revisions |= {(edit.doc, number) for edit in by_hand for number in (edit.before, edit.after)}
    assets = {digest for episode in episodes for digest in episode.inputs.values()}
    dropped = cleaning.clean(Store(default_home()), time.time() - keep_days * 86_400, revisions, assets)
    Retries(default_home()).expire()
    click.echo("Dropped " + ", ".join(f"{count:,} {what}" for what, count in dropped.items()))
