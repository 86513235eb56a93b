"""One workspace's vectors: where each comes from (kept, the team store, the model), and questions about them."""

import itertools
import shutil
import threading
import time
from collections import OrderedDict, deque
from collections.abc import Generator, Iterator, Sequence

import numpy as np

from repomap.base.errors import RepoMapError
from repomap.base.folders import INDEX_FILE
from repomap.base.settings import Endpoint
from repomap.index.passages import passage_keys, passage_texts
from repomap.semantic.job import EmbeddingJob
from repomap.semantic.kept import KeptVectors
from repomap.semantic.models.embedder import Embedder, ModelError, Vector
from repomap.semantic.models.model import Model
from repomap.semantic.progress import EMBEDDING_DESCRIPTIONS
from repomap.semantic.scheduler import Scheduler
from repomap.semantic.worker.collection import Collection, CollectionError, load_chroma, unmasked_collections
from repomap.semantic.worker.sentences import Sentences
from repomap.semantic.worker.team import TeamError, TeamStore, pages_of

_PAGE = 500
_FEW_KEYS = 2_000
_REMEMBERED_QUESTIONS = 16
_MOST_ASKED_ABOUT = 4_000
_REMEMBERED_UNSAVED = 2_000
_TEAM_RETRY_SECONDS = 300.0


class Vectors:
    """A workspace's vectors for one model. One thread updates them; any may query."""

    def __init__(self, job: EmbeddingJob, model: Model, kept: KeptVectors, scheduler: Scheduler) -> None:
        self.model = model
        self.total: int | None = None
        self.computed = 0
        self.activity = ""
        self.notices: dict[str, str] = {}
        self._job = job
        self._folder = job.folder
        self._kept = kept
        self._scheduler = scheduler
        self._collection: Collection | None = None
        self._opening = threading.RLock()
        self._team_retry_at = 0.0
        self._asked_about: deque[str] = deque(maxlen=_MOST_ASKED_ABOUT)  # keys without a vector, the latest last
        self._questions: OrderedDict[tuple[Embedder, str, bool], Vector] = OrderedDict()
        self._unsaved: dict[tuple[str, str], Vector] = {}  # by identity and key; never on the disk
        self._sentences = Sentences(job.folder / INDEX_FILE)

    @property
    def embedded(self) -> int:
        collection = self._collection
        return min(len(collection.keys), self.total or 0) if collection else 0

    def keys(self) -> list[str]:
        collection = self._collection
        return list(collection.keys) if collection else []

    def reset_backoff(self) -> None:
        """Try at once what was put off after a failure."""
        self._team_retry_at = 0.0
        self.model.reset_backoff()

    def update(self, team: Endpoint | None) -> Generator[None]:
        """Bring the collection in line with the index. It yields after each short step, and may be left there."""
        self.model.load()
        load_chroma()
        yield
        try:
            while not (yield from self._try_update(team)):
                pass
        except CollectionError:
            self._drop_collection()
            raise
        finally:
            self.activity = ""

    def nearest(self, text: str, limit: int, among: list[str] | None, as_passage: bool) -> list[tuple[str, float]]:
        with self._scheduler.question():
            collection = self._collection
            if collection is None or (vector := self._embed(collection, text, as_passage)) is None:
                return []
            if among is not None and len(among) < min(_FEW_KEYS, len(collection.keys) // 10):
                # Chroma would walk its whole graph to find these few.
                return sorted(_cosines(self._stored(collection, among), vector).items(), key=lambda hit: -hit[1])[
                    :limit
                ]
            return collection.nearest(vector, limit, among)

    def nearest_sentences(self, text: str, limit: int) -> list[tuple[str, float]]:
        with self._scheduler.question():
            collection = self._collection
            if collection is None or (vector := self._embed(collection, text, as_passage=False)) is None:
                return []
            return self._sentences.nearest(vector, limit)

    def similarities(self, text: str, keys: list[str], unsaved: dict[str, str], as_passage: bool) -> dict[str, float]:
        with self._scheduler.question():
            collection = self._collection
            self._asked_about.extend([key for key in keys if not (collection and key in collection.keys)])
            if collection is None or (vector := self._embed(collection, text, as_passage)) is None:
                return {}
            return _cosines(self._stored(collection, [*keys, *unsaved]) | self._of_unsaved(collection, unsaved), vector)

    def push(self, team: Endpoint) -> int:
        collection = self._collection
        if collection is None:
            raise RepoMapError("The collection is being rebuilt. Run it again.")
        with TeamStore(team, collection.identity) as store:
            pages = pages_of(list(collection.keys), _PAGE)
            return sum(store.upload(self._stored(collection, store.missing(page))) for page in pages)

    def close(self) -> None:
        with self._opening:
            collection, self._collection = self._collection, None
            if collection:
                collection.close()

    def _try_update(self, team: Endpoint | None) -> Generator[None, None, bool]:
        """Update the collection once, and return False if that must be done again."""
        while (identity := self.model.await_identity()) is None:
            yield
        wanted = passage_keys(self._folder / INDEX_FILE)
        with self._opening:
            collection = self._open(identity, wanted)
        self.total = len(wanted)
        missing = [key for key in wanted if key not in collection.keys]
        yield from self._remove(collection, list(collection.keys.difference(wanted)))
        if grows := bool(missing):
            self._kept.register(self._folder, identity, len(wanted))
        missing = yield from self._restore(collection, missing)
        if team is None:
            self._notice("team", "")
        elif missing and time.monotonic() >= self._team_retry_at:
            missing = yield from self._download(collection, missing, team)
        while (embedder := self.model.await_embedder()) is None:
            yield
        if embedder.identity != identity:  # compiling failed, and the original model's vectors differ
            return False
        yield from self._compute(collection, missing, embedder)
        texts = self.model.texts
        assert texts
        for _ in self._sentences.update(texts):
            self.activity, grows = EMBEDDING_DESCRIPTIONS, True
            yield
        if grows:
            texts.trim()
            self._kept.register(self._folder, identity, len(wanted))  # again, in case the file was replaced
            self._kept.evict(self._folder.parent)
        # Texts can go while we work. If the index still lists the same keys, there is no more to be had.
        if len(collection.keys) < len(wanted) and passage_keys(self._folder / INDEX_FILE) != wanted:
            return False
        self.total = len(collection.keys)
        return True

    def _open(self, identity: str, wanted: list[str]) -> Collection:
        if self._collection and self._collection.identity != identity:
            self.close()
        if self._collection and not self._collection.is_intact():
            self._drop_collection()
        if self._collection is None:
            for home, model, keys in unmasked_collections(self._job):
                self._kept.erase(model, list(set(keys).difference(wanted)))
                shutil.rmtree(home, ignore_errors=True)
            self._collection = Collection(self._job, identity, len(wanted), self._scheduler.threads)
            if self._collection.was_damaged:
                self._notice("collection", "The collection was damaged or not closed, and was rebuilt.")
        if self._collection.predates_masking:
            self._keep_only(self._collection, wanted)
        if self._collection.predates_masking or self._collection.needs_rebuild(wanted):
            old, self._collection = self._collection, None
            self._kept.touch(identity, list(old.keys))
            old.discard()
            self._collection = Collection(self._job, identity, len(wanted), self._scheduler.threads)
        return self._collection

    def _keep_only(self, collection: Collection, wanted: list[str]) -> None:
        """Save the collection's vectors that are still wanted, and erase the kept copies of the others."""
        for page in pages_of(wanted, _PAGE):
            self._kept.put(collection.identity, self._stored(collection, page))
        self._kept.erase(collection.identity, list(collection.keys.difference(wanted)))

    def _drop_collection(self) -> None:
        collection, self._collection = self._collection, None
        if collection:
            collection.discard()
            self._notice("collection", "The collection was damaged, and was rebuilt.")

    def _remove(self, collection: Collection, stale: list[str]) -> Iterator[None]:
        self._kept.touch(collection.identity, stale)
        for keys in self._scheduler.between_questions(stale):
            collection.remove(keys)
            yield

    def _restore(self, collection: Collection, missing: list[str]) -> Generator[None, None, list[str]]:
        for page in pages_of(missing, _PAGE):
            repairs = self._kept.repairs
            found = self._kept.get(collection.identity, page)
            if self._kept.repairs > repairs:
                self._notice("kept", "Some kept vectors were damaged, and were computed again.")
            yield from self._add(collection, found, "Loading kept vectors")
        return [key for key in missing if key not in collection.keys]

    def _download(self, collection: Collection, missing: list[str], team: Endpoint) -> Generator[None, None, list[str]]:
        try:
            with TeamStore(team, collection.identity) as store:
                for found in store.download(pages_of(missing, _PAGE)):
                    self._kept.put(collection.identity, found)
                    yield from self._add(collection, found, "Downloading from the team store")
                    yield
            self._notice("team", "")
        except TeamError as error:
            self._team_retry_at = time.monotonic() + _TEAM_RETRY_SECONDS
            self._notice("team", f"{error} Vectors are computed here instead.")
        return [key for key in missing if key not in collection.keys]

    def _compute(self, collection: Collection, missing: list[str], embedder: Embedder) -> Iterator[None]:
        for page in self._pages_to_embed(missing, embedder.batch_size):
            found = self._kept.get(collection.identity, page)  # a second worktree may have got there first
            texts = passage_texts(self._folder / INDEX_FILE, [key for key in page if key not in found])
            if texts:
                computed = dict(zip(texts, embedder.embed_passages(list(texts.values())), strict=True))
                self.computed += len(computed)
                self._kept.put(collection.identity, computed)
                found |= computed
                if count := embedder.shortened:
                    self._notice("shortened", f"Passages that the model refused, and that were shortened: {count:,}.")
            yield from self._add(collection, found, "Embedding")

    def _pages_to_embed(self, missing: list[str], size: int) -> Iterator[list[str]]:
        """Yield the keys in their order, but first those that the words of recent questions have found."""
        left, in_order = set(missing), iter(missing)

        def asked_about() -> Iterator[str]:
            while self._asked_about:
                yield self._asked_about.pop()

        while left:
            page = []
            for key in itertools.chain(asked_about(), in_order):
                if key in left:
                    left.remove(key)
                    page.append(key)
                    if len(page) == size:
                        break
            yield page

    def _add(self, collection: Collection, vectors: dict[str, Vector], activity: str) -> Iterator[None]:
        for keys in self._scheduler.between_questions(list(vectors)):
            collection.add(keys, [vectors[key] for key in keys])
            self.activity = activity
            yield

    def _of_unsaved(self, collection: Collection, texts: dict[str, str]) -> dict[str, Vector]:
        """Return the vectors that the collection lacks, computing one batch at most. No server is sent unsaved text."""
        embedder, known = self.model.embedder, self._unsaved
        if embedder is None or isinstance(self._job.model, Endpoint):
            return {}
        wanted = [(embedder.identity, key) for key in texts if key not in collection.keys]
        if missing := [each for each in wanted if each not in known][: embedder.batch_size]:
            self._scheduler.hurry()
            vectors = embedder.embed_passages([texts[key] for _, key in missing], keep=False)
            known = known | dict(zip(missing, vectors, strict=True))
            self._unsaved = dict(list(known.items())[-_REMEMBERED_UNSAVED:])
        return {each[1]: known[each] for each in wanted if each in known}

    def _stored(self, collection: Collection, keys: Sequence[str]) -> dict[str, Vector]:
        live = [key for key in keys if key in collection.keys]
        found = self._kept.get(collection.identity, live)  # several times quicker than Chroma
        return found | collection.get([key for key in live if key not in found])

    def _embed(self, collection: Collection, text: str, as_passage: bool) -> Vector | None:
        embedder = self.model.embedder
        if embedder is None or embedder.identity != collection.identity:
            return None
        if (vector := self._questions.get((embedder, text, as_passage))) is None:
            try:
                vector = self._questions[embedder, text, as_passage] = embedder.embed_now(text, as_passage)
            except ModelError as error:
                self._notice("question", f"{error} The last question was answered by words alone.")
                raise
            self._notice("question", "")
            if len(self._questions) > _REMEMBERED_QUESTIONS:
                self._questions.popitem(last=False)
        return vector

    def _notice(self, topic: str, text: str) -> None:
        """Set the notice on a topic, or withdraw it."""
        with self._scheduler.changed:
            if self.notices.get(topic, "") != text:
                self.notices = {name: said for name, said in {**self.notices, topic: text}.items() if said}
                self._scheduler.changed.notify_all()


def _cosines(vectors: dict[str, Vector], vector: Vector) -> dict[str, float]:
    cosines = (np.array(list(vectors.values()), np.float32) @ vector).clip(-1, 1).tolist() if vectors else []
    return dict(zip(vectors, cosines, strict=True))
