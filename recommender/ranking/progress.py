"""How a subject is going: what its latest thumbs say of its share, and of what is left."""

from dataclasses import dataclass

from recommender.ranking.config import RankingConfig
from recommender.ranking.subjects import History, Subject


@dataclass(frozen=True)
class Progress:
    likes: int
    thumbs: int
    latest: tuple[bool, ...]  # up or down, in this collection
    before: tuple[bool, ...]  # all those before the latest
    strength: float  # 1, or less for a subject that fades
    is_little_left: bool

    def __str__(self) -> str:
        if not self.thumbs:
            return "No thumbs yet"
        text = f"{self.likes:,} liked of {self.thumbs:,} rated"
        if not self.before:
            return text
        now, then = (sum(thumbs) / len(thumbs) for thumbs in (self.latest, self.before))
        trend = "as before" if now == then else f"{'up' if now > then else 'down'} from {then:.0%}"
        return f"{text}; {now:.0%} of the last {len(self.latest)}, {trend}"


def progress(subject: Subject, history: History, config: RankingConfig) -> Progress:
    own = {t.rated.paper.id: t.is_like for t in subject.thumbs if not t.is_stray}
    if history.order is None:  # all of them, since none is known to be the latest
        given, window = tuple(own.values()), len(own)
    else:
        given, window = tuple(own[key] for key in history.order if key in own), config.latest_thumbs
    latest, before = given[-window:], given[:-window]
    # Counting one like more than was given keeps the first dislikes from fading it.
    liked_share = (sum(latest) + 1) / (len(latest) + 1)
    strength = min(1, liked_share / config.fades_below) ** 2
    if len(own) >= config.gives_up_after and not any(own.values()):
        strength = 0
    run = given[-config.dry_run :]
    is_little_left = history.order is not None and len(run) == config.dry_run and not any(run)
    return Progress(sum(own.values()), len(own), latest, before, strength, is_little_left)
