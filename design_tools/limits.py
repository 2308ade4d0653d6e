"""Input past these limits is refused before any work is done."""

from design_tools.errors import DesignError

MAX_PIXELS = 150_000_000
MAX_LENGTH = 100_000
MAX_FILE_BYTES = 1_000_000_000
MAX_LAYERS = 100_000
MAX_DOCUMENT_LAYERS = 400_000
MAX_PAGES = 20_000
MAX_NESTING = 64
MAX_REPEATS = 5_000
MAX_ROWS = 20_000
MAX_BATCH = 2_000
MAX_TEXT = 500_000
MAX_SECONDS = 120
MAX_FRAMES = 3_600
MAX_FRAME_SIDE = 4_096
MAX_PRIMITIVES = 200  # in one filter graph
MAX_FILTER_WORK = 3_000_000_000  # pixels, each counted for every pass over it

MAX_REPLY_CHARACTERS = 20_000
MAX_PICTURE_SIDE = 1_568
MAX_PICTURE_BYTES = 520_000  # 700 KB once it is base64


def within(amount: float, limit: int, what: str) -> None:
    if amount > limit:
        raise DesignError(f"too many {what}: {amount:,.0f}, and the limit is {limit:,}")
