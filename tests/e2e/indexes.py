"""OpenAlex, Crossref, doi.org, DBLP, Open Library and the Wayback Machine on one loopback port.

Each answers from the same records, in its own wire format.
"""

import json
import math
import re
import threading
import time
import unicodedata
import urllib.parse
from collections import Counter, defaultdict
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SERVICES = ("openalex", "crossref", "doi", "dblp", "openlibrary", "wayback")
CHALLENGE = "<html><title>Making sure you're not a bot!</title></html>"


@dataclass
class Work:
    title: str
    authors: list
    year: int
    venue: str
    doi: str = ""
    abstract: str = ""
    retracted: bool = False
    volume: str = ""
    issue: str = ""
    pages: str = ""
    # As Crossref names it.
    kind: str = "journal-article"
    publisher: str = ""


@dataclass
class Asked:
    service: str
    target: str
    at: float


def words(text):
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return set(re.findall(r"[a-z0-9]+", plain.lower()))


class Indexes(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.works, self.by_doi, self._by_word = [], {}, defaultdict(list)
        # A page's HTML, by its address.
        self.archived = {}
        # The status to answer with, by a word of the request.
        self.failing = {}
        self.asked = []
        self.is_dblp_walled = False
        # How many more searches OpenAlex allows today.
        self.searches_left = math.inf
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def add(self, *works):
        for work in works:
            for word in words(f"{work.title} {work.authors} {work.venue} {work.pages}"):
                self._by_word[word].append(len(self.works))
            self.works.append(work)
            self.by_doi[work.doi.lower()] = work

    def search(self, query, every_word):
        wanted = words(query)
        hits = Counter(at for word in wanted for at in self._by_word.get(word, ()))
        best = hits.most_common(5)
        return [self.works[at] for at, count in best if count == len(wanted) or not every_word]

    def repeated(self):
        counts = Counter((one.service, one.target) for one in self.asked)
        return [request for request, count in counts.items() if count > 1]

    @property
    def settings(self):
        origin = f"http://127.0.0.1:{self.server_port}"
        return {f"TRIBUNAL_{name.upper()}_URL": f"{origin}/{name}" for name in SERVICES}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        _, service, target = self.path.split("/", 2)
        self.server.asked.append(Asked(service, target, time.monotonic()))
        url = urllib.parse.urlsplit(f"/{target}")
        path, query = urllib.parse.unquote(url.path), dict(urllib.parse.parse_qsl(url.query))
        failures = (status for word, status in self.server.failing.items() if word in self.path)
        failure = next(failures, None)
        status, body = (failure, {}) if failure else getattr(self, service)(path, query)
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        if status == 429 and not failure:
            self.send_header("Retry-After", "40000")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def openalex(self, path, query):
        if path == "/works":
            self.server.searches_left -= 1
            if self.server.searches_left < 0:
                return 429, {"message": "Insufficient budget. Resets at midnight UTC."}
            title = query["filter"].partition("title.search:")[2]
            return 200, {"results": [as_openalex(w) for w in self.server.search(title, True)]}
        work = self._with_doi(path, "/works/doi:")
        return (200, as_openalex(work)) if work else (404, {})

    def crossref(self, path, query):
        if path == "/works":
            found = self.server.search(query.get("query.bibliographic", ""), False)
            return 200, {"message": {"items": [as_crossref(work) for work in found if work.doi]}}
        work = self._with_doi(path, "/works/")
        return (200, {"message": as_crossref(work)}) if work else (404, "Resource not found.")

    def doi(self, path, _query):
        is_handle = path.startswith("/api/handles/")
        work = self._with_doi(path, "/api/handles/" if is_handle else "/")
        if not work:
            return 404, {"responseCode": 100} if is_handle else "DOI Not Found"
        return 200, {"responseCode": 1} if is_handle else as_crossref(work) | {"title": work.title}

    def openlibrary(self, _path, query):
        found = self.server.search(query.get("q", ""), True)
        return 200, {"docs": [as_openlibrary(work) for work in found if work.kind == "book"]}

    def dblp(self, _path, query):
        if self.server.is_dblp_walled:
            return 200, CHALLENGE
        hits = [{"info": as_dblp(work)} for work in self.server.search(query["q"], True)]
        return 200, {
            "result": {"hits": {"@total": str(len(hits))} | ({"hit": hits} if hits else {})}
        }

    def wayback(self, path, query):
        if path.startswith("/web/"):
            return 200, self.server.archived[path.partition("id_/")[2]]
        rows = [["timestamp", "original"], ["20210304050607", query["url"]]]
        return 200, rows if query["url"] in self.server.archived else []

    def _with_doi(self, path, prefix):
        doi = path.removeprefix(prefix).lower()
        return doi and self.server.by_doi.get(doi)

    def log_message(self, *_):
        pass


def plain(name):
    """Without the number that DBLP gives a namesake."""
    return re.sub(r" \d{4}$", "", name)


def as_openalex(work):
    positions = defaultdict(list)
    for position, word in enumerate(work.abstract.split()):
        positions[word].append(position)
    return {
        "id": f"https://openalex.org/W{abs(hash(work.title)) % 10**9}",
        "doi": f"https://doi.org/{work.doi.lower()}" if work.doi else None,
        "display_name": work.title,
        "publication_date": f"{work.year}-01-01",
        "authorships": [{"author": {"display_name": plain(name)}} for name in work.authors],
        "primary_location": {"source": {"display_name": work.venue}},
        "type": work.kind.removeprefix("journal-"),
        "biblio": {"volume": work.volume or None, "issue": work.issue or None}
        | dict(zip(["first_page", "last_page"], work.pages.split("-"), strict=False)),
        "is_retracted": work.retracted,
        "abstract_inverted_index": positions or None,
    }


def as_crossref(work):
    names = (plain(name).rpartition(" ") for name in work.authors)
    return {
        "DOI": work.doi.lower(),
        "title": [work.title],
        "author": [{"given": given, "family": family} for given, _, family in names],
        "container-title": [work.venue],
        "type": work.kind,
        "volume": work.volume,
        "issue": work.issue,
        "page": work.pages,
        "publisher": work.publisher,
        "issued": {"date-parts": [[work.year]]},
        "abstract": f"<jats:p>{work.abstract}</jats:p>",
        "updated-by": [{"type": "retraction"}] if work.retracted else [],
    }


def as_openlibrary(work):
    return {
        "key": f"/works/OL{abs(hash(work.title)) % 10**9}W",
        "title": work.title.partition(":")[0],
        "author_name": work.authors,
        "first_publish_year": work.year,
        "publish_year": [work.year],
    }


def as_dblp(work):
    return {
        "authors": {"author": [{"text": name} for name in work.authors]},
        "title": f"{work.title}.",
        "venue": work.venue,
        "year": str(work.year),
        "url": f"https://dblp.org/rec/{abs(hash(work.title)) % 10**9}",
    } | ({"doi": work.doi.upper()} if work.doi else {})
