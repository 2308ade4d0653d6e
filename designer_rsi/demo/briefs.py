"""The demo's customers."""

from itertools import cycle

from evolution.rollouts.cases import Case, brief_case

NIGHTS = """
Blue Hour|Slow jazz by the river|Night Ferry|Dub and deep house afloat|Velvet Static|Shoegaze from the north coast
Afterglow|Soul, funk and rare groove|Paper Moons|Songs for two guitars|Salt & Brass|A twelve-piece street band
Late Harvest|Folk in the old barn|Echo Park|Synth pop until dawn|Low Tide|Ambient sets on the pier
Copper Sky|Desert blues, played loud|The Long Fade|Tape loops and piano|Neon Garden|Disco under glass
Sunday Swing|Big band, bigger floor|Wild Honey|Country harmonies live|Deep Field|Modular music in the dark
Slow Burn|Torch songs and cocktails|Open Road|Americana all evening|Glass Choir|Forty voices, no microphones
First Light|A sunrise string quartet|Heatwave|Salsa on the roof|Radio Silence|Post-punk, three new acts
Golden Mile|Motown by the sea|Small Hours|Lo-fi beats and coffee|High Summer|Reggae in the meadow
Midnight Oil|Rock from the basement|Bossa Nova|Rio classics, unplugged|Far Signal|Drum and bass marathon
Amber Room|Baroque by candlelight|Daybreak|Gospel on the green|Red Shift|Techno in the foundry
Tin Roof|Bluegrass pickers unite|Soft Focus|Dream pop in colour
"""
DARK = (
    "#14213d, #f4a11d, #e4472e",
    "#1d1135, #ff8fab, #7b5cff",
    "#0c2b2a, #f2e86d, #2bb590",
    "#1a1a1a, #ff7a45, #d6246e",
)
PALE = ("#f8efe0, #f5b32f, #d9432b", "#fdeee8, #ff9d6c, #c9356b", "#f3f1e4, #f0c24b, #2f7f6f")
DAYS = ("Fri", "Sat", "Sun")
MONTHS = ("May", "June", "July", "August", "September")


def demo_briefs() -> list[Case]:
    words = NIGHTS.strip().replace("\n", "|").split("|")
    dark, pale, cases = cycle(DARK), cycle(PALE), []
    for n, (name, line) in enumerate(zip(words[::2], words[1::2], strict=True)):
        when = f"{DAYS[n % 3]} {2 + n * 5 % 27} {MONTHS[n % 5]}, {7 + n % 4} pm"
        colors = f"{next(pale)}, #221a17" if n % 4 == 3 else f"{next(dark)}, #f7f5f2"
        cases.append(
            brief_case(
                f'A gig poster for our night, in {colors}. Copy: "{name}", "{line}", "{when}".', "instagram-portrait"
            )
        )
    return cases
