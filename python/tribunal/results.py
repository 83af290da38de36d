"""Written by `infra/devtools/launch result_types`, from the schema."""

from __future__ import annotations

from ._record import Outcome, Record, Word


class Answered(Record):
    finding: SeatFinding
    answer: Decision
    ruling: Ruling | None
    reason: str | None
    kept_as: str | None


class Aside(Word):
    LABEL = "label"
    REFERENCE = "reference"


class Caveat(Record):
    id: str | None
    code: str
    message: str
    claim: int | None
    decision: Decision | None


class Change(Word):
    NEW = "new"
    OPEN = "open"
    UNCHANGED = "unchanged"


class Choice(Word):
    ACCEPTED = "accepted"
    DISMISSED = "dismissed"


class Cite(Record):
    reference: str
    finding: Support


class ClaimVerdict(Record):
    claim: str
    verdict: Verdict | None
    reason: Reason | None
    confidence: float | None
    summary: str
    problems: list[Problem]
    figures: list[Figure]
    evidence: list[Evidence]
    reference_checks: list[ReferenceCheck]
    model: str | None
    provider: str | None
    change: Change | None
    finding_id: str | None
    decision: Decision | None


class Consult(Record):
    agent: str | None
    innovation_score: float | None
    strategic_value: float | None
    recommendation: str | None
    confidence: float | None
    opportunities: list[str]
    risks: list[str]
    next_steps: list[str]
    ethics_score: float | None
    z_protocol_compliance: bool | None
    veto_triggered: bool | None
    veto_reason: str | None
    ethical_concerns: list[str]
    mitigation_measures: list[str]
    security_score: float | None
    vulnerability_count: int | None
    vulnerabilities: list[str]
    attack_vectors: list[str]
    security_recommendations: list[str]
    socratic_questions: list[str]
    concept: str
    analysis_incomplete: bool
    findings: list[SeatFinding]


class Counts(Record):
    true: int
    false: int
    partially_true: int
    inconclusive: int
    incomplete: int
    no_claim: int | None


class Coverage(Record):
    sentences: int
    checked: int
    no_claim: int
    set_aside: int
    unchecked: int


class CsAnalysis(Record):
    security_score: float | None
    vulnerability_count: int | None
    recommendation: str | None
    confidence: float | None


class Deciding(Record):
    what: str
    would_change: str
    finding: str | None
    claim: int | None


class Decision(Record):
    choice: Choice
    by: str
    note: str
    at: str


class Difference(Record):
    field: Field
    cited: str
    found: str


class DocumentClaim(Record):
    claim: str
    verdict: Verdict | None
    reason: Reason | None
    confidence: float | None
    summary: str
    problems: list[Problem]
    figures: list[Figure]
    evidence: list[Evidence]
    reference_checks: list[ReferenceCheck]
    model: str | None
    provider: str | None
    change: Change | None
    finding_id: str | None
    decision: Decision | None
    passage: str
    start: int
    end: int
    locator: Locator | None
    cites: list[Cite]
    position: int | None


class DocumentVerdicts(Record):
    document_name: str | None
    sha256: str | None
    coverage: Coverage | None
    counts: Counts
    claims: list[DocumentClaim]
    set_aside: list[SetAside]
    claims_not_checked: int
    unchecked_claims: list[FoundClaim]
    unread_parts: list[UnreadPart]
    references: list[Reference]
    document_text: str | None


class Edit(Record):
    start: int
    end: int
    old: str
    new: str


class Estimate(Record):
    sentences: int
    reused: int
    calls: int
    tokens: int
    input_tokens: int
    cached_tokens: int
    cost_usd: float | None
    max_cost_usd: float
    is_within_cap: bool
    shows_sources_whole: bool
    destinations: list[str]


class Evidence(Record):
    supports: bool
    quote: str
    source: str
    locator: Locator | None
    columns: str | None


class FailedRoute(Record):
    provider: str
    model: str
    code: FailureCode


class Failure(Record):
    code: FailureCode
    message: str
    recovery_hint: str
    retryable: bool


class FailureCode(Word):
    PROVIDER_RATE_LIMITED = "PROVIDER_RATE_LIMITED"
    PROVIDER_TIMEOUT = "PROVIDER_TIMEOUT"
    PROVIDER_UNAVAILABLE = "PROVIDER_UNAVAILABLE"
    PROVIDER_OUTPUT_TRUNCATED = "PROVIDER_OUTPUT_TRUNCATED"
    INCOMPLETE_PROVIDER_RESPONSE = "INCOMPLETE_PROVIDER_RESPONSE"
    SEARCH_UNAVAILABLE = "SEARCH_UNAVAILABLE"
    STAGE_FAILED = "STAGE_FAILED"
    PROVIDER_AUTH_FAILED = "PROVIDER_AUTH_FAILED"
    BYOK_AUTH_FAILED = "BYOK_AUTH_FAILED"
    PROVIDER_QUOTA_EXHAUSTED = "PROVIDER_QUOTA_EXHAUSTED"
    PROVIDER_MODEL_NOT_FOUND = "PROVIDER_MODEL_NOT_FOUND"
    PROVIDER_REQUEST_TOO_LARGE = "PROVIDER_REQUEST_TOO_LARGE"
    PROVIDER_REFUSED = "PROVIDER_REFUSED"
    PROVIDER_ERROR = "PROVIDER_ERROR"
    COST_CAP_REACHED = "COST_CAP_REACHED"
    INPUT_TOO_LARGE = "INPUT_TOO_LARGE"


class Field(Word):
    TITLE = "title"
    AUTHORS = "authors"
    YEAR = "year"
    VENUE = "venue"
    VOLUME = "volume"
    ISSUE = "issue"
    PAGES = "pages"
    DOI = "doi"
    ARXIV = "arxiv"
    PMID = "pmid"
    ISBN = "isbn"
    CASE_NAME = "case_name"
    CITATION = "citation"
    URL = "url"


class Figure(Record):
    words: str
    status: FigureStatus
    working: str | None
    evidence: list[Quotation]


class FigureStatus(Word):
    STATED = "stated"
    DERIVED = "derived"
    DIFFERS = "differs"
    UNTIED = "untied"


class FindingKind(Word):
    OPPORTUNITY = "opportunity"
    RISK = "risk"
    NEXT_STEP = "next_step"
    CONCERN = "concern"
    MITIGATION = "mitigation"
    VULNERABILITY = "vulnerability"
    ATTACK_VECTOR = "attack_vector"
    CONTROL = "control"
    QUESTION = "question"


class Fixed(Record):
    text: str
    id: str | None
    words: list[str]
    how: Remedy


class Form(Word):
    ARTICLE = "article"
    CONFERENCE = "conference"
    CHAPTER = "chapter"
    BOOK = "book"
    THESIS = "thesis"
    REPORT = "report"
    STANDARD = "standard"
    PATENT = "patent"
    NEWS = "news"
    SOFTWARE = "software"
    LAW = "law"
    UNPUBLISHED = "unpublished"
    OTHER = "other"


class FoundClaim(Record):
    claim: str
    passage: str
    start: int
    end: int
    locator: Locator | None


class FounderSummary(Record):
    verdict: str
    what_works: list[str]
    things_to_address: list[str]
    next_steps: list[str]


class HumanReview(Record):
    required: bool
    reasons: list[str]


class Independence(Record):
    independent: bool
    summary: str
    shared: list[Shared]


class Locator(Record):
    file: str | None
    line: int | None
    page: int | None
    slide: int | None
    sheet: str | None
    table: int | None
    row: int | None
    cell: str | None
    section: str | None
    paragraph: int | None
    note: str | None


class Page(Record):
    number: int
    of: int
    next: str | None


class Problem(Record):
    id: str | None
    kind: ProblemKind
    words: str
    evidence: list[Quotation]
    working: str | None
    correction: str | None
    start: int | None
    end: int | None
    decision: Decision | None


class ProblemKind(Word):
    CONTRADICTED = "contradicted"
    UNCONFIRMED = "unconfirmed"
    MISQUOTED = "misquoted"
    MISCITED = "miscited"
    INCONSISTENT = "inconsistent"


class Quotation(Record):
    quote: str
    source: str
    locator: Locator | None
    columns: str | None


class Reason(Word):
    NO_EVIDENCE = "no_evidence"
    UNSUPPORTED = "unsupported"
    CONFLICTING = "conflicting"
    NOT_CHECKABLE = "not_checkable"
    LIKELY = "likely"


class Recommendation(Word):
    REJECT = "reject"
    REVISE = "revise"
    PROCEED_WITH_CAUTION = "proceed_with_caution"
    PROCEED = "proceed"


class Reference(Record):
    id: str
    finding_id: str | None
    text: str
    status: ReferenceStatus
    compared: list[Field]
    differences: list[Difference]
    corrected: str | None
    edit: Edit | None
    may_be_invented: bool | None
    record: Work | None
    note: str
    url: str | None
    locator: Locator | None
    change: Change | None
    decision: Decision | None


class ReferenceAudit(Record):
    document_name: str | None
    sha256: str | None
    counts: ReferenceCounts
    references: list[Reference]


class ReferenceCheck(Record):
    kind: ReferenceKind
    reference: str
    status: ReferenceStatus
    note: str


class ReferenceCounts(Record):
    found: int
    differs: int
    retracted: int
    not_found: int
    not_checked: int


class ReferenceKind(Word):
    DOI = "doi"
    ARXIV = "arxiv"
    CASE_CITATION = "case_citation"
    PMID = "pmid"


class ReferenceStatus(Word):
    FOUND = "found"
    DIFFERS = "differs"
    RETRACTED = "retracted"
    NOT_FOUND = "not_found"
    NOT_CHECKED = "not_checked"


class Remedy(Word):
    CORRECTED = "corrected"
    REMOVED = "removed"
    WITHDRAWN = "withdrawn"


class Review(Record):
    sha256: str | None
    validation_id: str
    concept_name: str
    human_decision_required: bool
    synthesis: Synthesis
    x_analysis: XAnalysis
    z_analysis: ZAnalysis
    cs_analysis: CsAnalysis
    findings: list[SeatFinding]
    independence: Independence
    facts: DocumentVerdicts | None
    answers: list[Answered]


class ReviewScores(Record):
    overall: float | None
    opportunity: float | None
    ethics: float | None
    security: float | None


class Ruling(Word):
    KEPT = "kept"
    WITHDRAWN = "withdrawn"


class SearchOutcome(Word):
    FOUND = "found"
    EMPTY = "empty"
    FAILED = "failed"


class SearchRecord(Record):
    tool: SearchTool
    source: str
    query: str
    outcome: SearchOutcome
    cause: str | None


class SearchTool(Word):
    SEARCH_WEB = "search_web"
    SEARCH_NEWS = "search_news"
    SEARCH_STATUTES = "search_statutes"
    SEARCH_CASE_LAW = "search_case_law"
    SEARCH_PAPERS = "search_papers"
    SEARCH_ARXIV = "search_arxiv"


class Seat(Word):
    X = "X"
    Z = "Z"
    CS = "CS"


class SeatFinding(Record):
    id: str
    seat: Seat
    kind: FindingKind
    severity: Severity
    text: str
    evidence: list[Quotation]
    change: Change | None
    earlier_id: str | None
    finding_id: str | None
    decision: Decision | None


class SetAside(Record):
    start: int
    end: int
    standing: Aside
    text: str


class Severity(Word):
    INFO = "info"
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"
    CRITICAL = "critical"


class Shared(Record):
    what: SharedThing
    seats: list[Seat]
    name: str | None


class SharedThing(Word):
    MODEL = "model"
    MODEL_FAMILY = "model_family"
    PROVIDER = "provider"
    KEY = "key"


class ShownPassage(Record):
    claim: int | None
    shown_for: list[list[int]]
    reference: str | None
    id: str
    source: str
    sentences: list[str]


class Since(Record):
    created_at: str | None
    scores: ReviewScores | None


class Source(Record):
    id: str
    title: str
    url: str | None
    published: str | None
    retrieved_at: str
    retracted: bool
    sha256: str | None


class Stage(Word):
    EXTRACT = "extract"
    LOOK_UP = "look_up"
    SEARCH = "search"
    JUDGE = "judge"
    X = "X"
    Z = "Z"
    CS = "CS"


class StageRecord(Record):
    stage: Stage
    claim: int | None
    last_claim: int | None
    provider: str | None
    model: str | None
    byok: bool
    attempts: int
    ms: int
    tokens: int
    estimated_cost_usd: float | None
    fell_back_from: list[FailedRoute]
    error: Failure | None
    reused: bool | None
    looked_up: list[int] | None
    build: str | None


class Status(Word):
    COMPLETE = "complete"
    INCOMPLETE = "incomplete"
    RUNNING = "running"
    CANCELLED = "cancelled"


class Support(Word):
    SUPPORTS = "supports"
    DOES_NOT_SUPPORT = "does_not_support"
    NOT_READ = "not_read"


class Synthesis(Record):
    recommendation: Recommendation | None
    overall_score: float | None
    veto_triggered: bool | None
    veto_reason: str | None
    confidence: float | None
    analysis_incomplete: bool
    degraded_agents: list[Seat]
    deciding: list[Deciding]
    strengths: list[str]
    concerns: list[str]
    disagreements: list[str]
    founder_summary: FounderSummary


class UnreadPart(Record):
    start: int
    end: int
    error: Failure


class Verdict(Word):
    TRUE = "true"
    FALSE = "false"
    PARTIALLY_TRUE = "partially_true"
    INCONCLUSIVE = "inconclusive"


class Work(Record):
    form: Form
    title: str
    authors: list[str]
    has_more_authors: bool | None
    year: int | None
    venue: str | None
    volume: str | None
    issue: str | None
    pages: str | None
    publisher: str | None
    doi: str | None


class XAnalysis(Record):
    innovation_score: float | None
    strategic_value: float | None
    recommendation: str | None
    confidence: float | None


class ZAnalysis(Record):
    ethics_score: float | None
    z_protocol_compliance: bool | None
    veto_triggered: bool | None
    veto_reason: str | None
    recommendation: str | None
    confidence: float | None


class Result(Outcome):
    run_id: str
    status: Status
    page: Page | None
    passed: bool | None
    cleared: bool | None
    caveats: list[Caveat]
    warnings: list[str]
    human_review: HumanReview
    sources: list[Source]
    searches: list[SearchRecord]
    stages: list[StageRecord]
    tokens_used: int
    estimated_cost_usd: float | None
    saved_to_history: bool
    passages: list[ShownPassage]
    cuts: list[str]
    created_at: str | None
    since: Since | None
    fixed: list[Fixed] | None
    kind: str


class ClaimResult(Result, ClaimVerdict):
    pass


class DocumentResult(Result, DocumentVerdicts):
    pass


class ReferencesResult(Result, ReferenceAudit):
    pass


class ReviewResult(Result, Review):
    pass
