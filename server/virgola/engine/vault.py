"""A file of values, each of which can be found and read only by whoever knows its secret.

It is a cache: what cannot be read or written is left out, and a damaged file is made again.
"""

import hashlib
import hmac
import logging
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

MOST_BYTES = 64_000_000

_TAG_BYTES = 16
_PATIENCE_SECONDS = 2
_DAY_SECONDS = 86_400
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_TABLE = "CREATE TABLE IF NOT EXISTS entries (name BLOB PRIMARY KEY, sealed, day) WITHOUT ROWID"
_EVICT = """DELETE FROM entries WHERE name IN
    (SELECT name FROM entries ORDER BY day LIMIT (SELECT count(*) / 4 + 1 FROM entries))"""

log = logging.getLogger(__name__)


def _digest(secret: bytes, purpose: bytes, content: bytes = b"") -> bytes:
    return hashlib.blake2b(content, key=secret, person=purpose, digest_size=_TAG_BYTES).digest()


def _masked(secret: bytes, tag: bytes, content: bytes) -> bytes:
    mask = hashlib.shake_256(secret + tag).digest(len(content))
    return (int.from_bytes(content) ^ int.from_bytes(mask)).to_bytes(len(content))


def _sealed(secret: bytes, value: bytes) -> bytes:
    """The value's tag shows damage, and also gives each value its own mask, as in SIV."""
    tag = _digest(secret, b"tag", value)
    return tag + _masked(secret, tag, value)


def _opened(secret: bytes, sealed: object) -> bytes | None:
    if not isinstance(sealed, bytes):
        return None
    value = _masked(secret, tag := sealed[:_TAG_BYTES], sealed[_TAG_BYTES:])
    return value if hmac.compare_digest(tag, _digest(secret, b"tag", value)) else None


def _size(database: sqlite3.Connection) -> int:
    pages, free, size = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)


class Vault:
    """Any thread or process may use it. A secret is a hash of up to 64 bytes."""

    def __init__(self, path: Path) -> None:
        self._path = path

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        """The file is opened each time, as another process may have deleted or replaced it."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._path, _PATIENCE_SECONDS)) as database, database:
            # The journal still undoes the write of a process that is killed.
            database.execute("PRAGMA synchronous = OFF")
            database.execute(_TABLE)
            yield database

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            log.info("the cache %s could not be used: %s", self._path, error)
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE:
                with suppress(OSError):
                    self._path.unlink()

    def read(self, secrets: Iterable[bytes]) -> dict[bytes, bytes]:
        found, stale, today = {}, [], time.time() // _DAY_SECONDS
        with self._forgiving(), self._transaction() as database:
            database.execute("BEGIN")
            for secret in secrets:
                name = _digest(secret, b"name")
                rows = database.execute("SELECT sealed, day FROM entries WHERE name = ?", [name])
                for sealed, day in rows:
                    if (value := _opened(secret, sealed)) is not None:
                        found[secret] = value
                        stale += [(today, name)] * (day != today)
            database.commit()
            database.executemany("UPDATE entries SET day = ? WHERE name = ?", stale)
        return found

    def write(self, values: Mapping[bytes, bytes]) -> None:
        """Past the limit, the entries that have gone unused for longest make room."""
        today = time.time() // _DAY_SECONDS
        rows = [(_digest(s, b"name"), _sealed(s, value), today) for s, value in values.items()]
        with self._forgiving(), self._transaction() as database:
            database.executemany("REPLACE INTO entries VALUES (?, ?, ?)", rows)
            while _size(database) > MOST_BYTES and database.execute(_EVICT).rowcount:
                pass
