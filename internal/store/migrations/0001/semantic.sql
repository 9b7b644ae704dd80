-- Semantic memory. It cites a conversation by its name, since a fact may outlast the turns.

-- status, source and the times of validity are what the lineage's statements add up to.
CREATE TABLE facts (
    scope_id    {{.Bytes}} NOT NULL,
    id          {{.ID}} NOT NULL,
    lineage     {{.ID}} NOT NULL,
    kind        TEXT NOT NULL,
    subject     TEXT NOT NULL,
    attribute   {{.ID}} NOT NULL,
    importance  DOUBLE PRECISION NOT NULL,
    sensitivity TEXT NOT NULL,
    source      TEXT NOT NULL,
    status      TEXT NOT NULL,
    pinned      BOOLEAN NOT NULL,
    valid_from  BIGINT,
    valid_to    BIGINT,
    stated_at   BIGINT NOT NULL,
    recorded_at BIGINT NOT NULL,
    changed_at  BIGINT NOT NULL,
    expires_at  BIGINT,
    manifest    TEXT NOT NULL,
    tags        TEXT NOT NULL,
    text        TEXT NOT NULL,
    data        TEXT NOT NULL,
    fingerprint {{.ID}} NOT NULL,
    revision    BIGINT NOT NULL,
    terms       {{.Bytes}},
    model       TEXT NOT NULL,
    vector      {{.Bytes}},
    PRIMARY KEY (scope_id, id)
);
CREATE INDEX facts_by_lineage ON facts (scope_id, lineage);
CREATE INDEX facts_by_fingerprint ON facts (scope_id, fingerprint);
CREATE INDEX facts_by_attribute ON facts (scope_id, attribute);
CREATE INDEX facts_by_recency ON facts (scope_id, stated_at);
CREATE INDEX facts_by_revision ON facts (scope_id, revision);
CREATE INDEX facts_not_current ON facts (scope_id, status) WHERE status <> 'current';
CREATE INDEX facts_by_change ON facts (scope_id, changed_at);
CREATE INDEX facts_with_manifest ON facts (scope_id, id) WHERE manifest <> '{}';
CREATE INDEX facts_unembedded ON facts (scope_id, id) WHERE model = '';
CREATE INDEX facts_by_expiry ON facts (expires_at) WHERE expires_at IS NOT NULL AND status IN ('current', 'held');

-- Full vectors, of any width, for the exact search that runs in SQL.
CREATE TABLE fact_embeddings (
    scope_id  {{.Bytes}} NOT NULL,
    fact_id   {{.ID}} NOT NULL,
    model     TEXT NOT NULL,
    embedding {{.Vector}} NOT NULL,
    PRIMARY KEY (scope_id, fact_id)
);

CREATE TABLE statements (
    scope_id     {{.Bytes}} NOT NULL,
    fact_id      {{.ID}} NOT NULL,
    id           BIGINT NOT NULL,
    ends         TEXT NOT NULL,
    source       TEXT NOT NULL,
    stated_at    BIGINT NOT NULL,
    recorded_at  BIGINT NOT NULL,
    conversation {{.ID}} NOT NULL,
    event_id     {{.ID}} NOT NULL,
    seq          BIGINT NOT NULL,
    span_start   INTEGER NOT NULL,
    span_end     INTEGER NOT NULL,
    PRIMARY KEY (scope_id, fact_id, id)
) {{.Clustered}};
CREATE INDEX statements_by_event ON statements (scope_id, conversation, seq);

-- Each conflict is stored in both directions.
CREATE TABLE conflicts (
    scope_id {{.Bytes}} NOT NULL,
    fact_id  {{.ID}} NOT NULL,
    other_id {{.ID}} NOT NULL,
    PRIMARY KEY (scope_id, fact_id, other_id)
) {{.Clustered}};

CREATE TABLE decisions (
    scope_id       {{.Bytes}} NOT NULL,
    id             BIGINT NOT NULL,
    decided_at     BIGINT NOT NULL,
    outcome        TEXT NOT NULL,
    rule           TEXT NOT NULL,
    reason         TEXT NOT NULL,
    origin         TEXT NOT NULL,
    actor          TEXT NOT NULL,
    policy_version BIGINT NOT NULL,
    fact_id        {{.ID}} NOT NULL,
    related        TEXT NOT NULL,
    conversation   {{.ID}} NOT NULL,
    event_id       {{.ID}} NOT NULL,
    seq            BIGINT NOT NULL,
    span_start     INTEGER NOT NULL,
    span_end       INTEGER NOT NULL,
    PRIMARY KEY (scope_id, id)
) {{.Clustered}};
CREATE INDEX decisions_by_fact ON decisions (scope_id, fact_id);
CREATE INDEX decisions_forgetting ON decisions (scope_id, decided_at) WHERE outcome = 'forget';
CREATE INDEX decisions_by_event ON decisions (scope_id, conversation, seq);
