-- One schema for both databases; the dialect fills in the types.
-- Times are microseconds since the Unix epoch, and NULL where there is none.

-- Global tables. They hold no content.

CREATE TABLE settings (
    name  {{.ID}} PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE api_keys (
    id         {{.ID}} PRIMARY KEY,
    hash       {{.Bytes}} NOT NULL UNIQUE,
    tenant     {{.ID}} NOT NULL,
    name       TEXT NOT NULL,
    role       TEXT NOT NULL,
    bound_user {{.ID}} NOT NULL,
    grants     TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    revoked_at BIGINT
);
CREATE INDEX api_keys_by_tenant ON api_keys (tenant, id);

CREATE TABLE policies (
    tenant     {{.ID}} NOT NULL,
    version    BIGINT NOT NULL,
    yaml       TEXT NOT NULL,
    extractor  TEXT NOT NULL,
    actor      TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (tenant, version)
);

CREATE TABLE scope_directory (
    scope_id {{.Bytes}} PRIMARY KEY,
    tenant   {{.ID}} NOT NULL,
    kind     TEXT NOT NULL,
    name     {{.ID}} NOT NULL,
    UNIQUE (tenant, kind, name)
);

-- Per-scope tables. Every key leads with scope_id, so that they can be distributed by it.

CREATE TABLE scopes (
    scope_id   {{.Bytes}} PRIMARY KEY,
    generation BIGINT NOT NULL DEFAULT 0,
    epoch      BIGINT NOT NULL DEFAULT 0,
    revision   BIGINT NOT NULL DEFAULT 0,
    last_id    BIGINT NOT NULL DEFAULT 0,
    listed     BOOLEAN NOT NULL DEFAULT FALSE,
    purging    BOOLEAN NOT NULL DEFAULT FALSE,
    unscrubbed BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE INDEX scopes_unscrubbed ON scopes (scope_id) WHERE unscrubbed;

CREATE TABLE requests (
    scope_id    {{.Bytes}} NOT NULL,
    id_hash     {{.Bytes}} NOT NULL,
    generation  BIGINT NOT NULL,
    fingerprint {{.Bytes}},
    reply       {{.Bytes}},
    expires_at  BIGINT,
    PRIMARY KEY (scope_id, id_hash)
) {{.Clustered}};
CREATE INDEX requests_by_expiry ON requests (expires_at) WHERE expires_at IS NOT NULL;

-- Episodic memory.

CREATE TABLE conversations (
    scope_id      {{.Bytes}} NOT NULL,
    id            BIGINT NOT NULL,
    name          {{.ID}} NOT NULL,
    title         TEXT NOT NULL,
    agent         TEXT NOT NULL,
    history       TEXT NOT NULL,
    keep_copy     BOOLEAN NOT NULL,
    standalone    BOOLEAN NOT NULL,
    parent        TEXT NOT NULL,
    parent_call   TEXT NOT NULL,
    forked_from   TEXT NOT NULL,
    forked_at_seq BIGINT NOT NULL,
    handle        TEXT NOT NULL,
    last_seq      BIGINT NOT NULL,
    created_at    BIGINT NOT NULL,
    active_at     BIGINT NOT NULL,
    opened_at     BIGINT,
    ran_at        BIGINT NOT NULL,
    closed_at     BIGINT,
    embedded_seq  BIGINT NOT NULL,
    embed_due     BIGINT NOT NULL,
    digested_seq  BIGINT NOT NULL,
    digest_due    BIGINT NOT NULL,
    lease_id      TEXT NOT NULL,
    lease_to_seq  BIGINT NOT NULL,
    attempts      INTEGER NOT NULL,
    last_error    TEXT NOT NULL,
    input_tokens  BIGINT NOT NULL,
    output_tokens BIGINT NOT NULL,
    PRIMARY KEY (scope_id, id),
    UNIQUE (scope_id, name)
) {{.Clustered}};
CREATE INDEX conversations_by_activity ON conversations (scope_id, active_at);
CREATE INDEX conversations_unembedded ON conversations (scope_id, id) WHERE embedded_seq < last_seq;
CREATE INDEX conversations_undigested ON conversations (scope_id, id) WHERE digested_seq < last_seq;

-- Providers', runs' and traces' ids for a conversation.
CREATE TABLE join_keys (
    scope_id     {{.Bytes}} NOT NULL,
    join_key     {{.ID}} NOT NULL,
    conversation BIGINT NOT NULL,
    PRIMARY KEY (scope_id, join_key, conversation)
) {{.Clustered}};
CREATE INDEX join_keys_by_key ON join_keys (join_key);

-- origin is the conversation that an event was first appended to. It differs in a fork's copy.
CREATE TABLE events (
    scope_id       {{.Bytes}} NOT NULL,
    conversation   BIGINT NOT NULL,
    seq            BIGINT NOT NULL,
    id             {{.ID}} NOT NULL,
    origin         BIGINT NOT NULL,
    standing       TEXT NOT NULL DEFAULT 'live',
    role           TEXT NOT NULL,
    speaker        TEXT NOT NULL,
    said_at        BIGINT NOT NULL,
    utc_offset     INTEGER NOT NULL,
    received_at    BIGINT NOT NULL,
    importance     DOUBLE PRECISION NOT NULL,
    call_ids       TEXT NOT NULL,
    reasoning      BOOLEAN NOT NULL,
    text           TEXT NOT NULL,
    payload_format TEXT NOT NULL,
    payload        {{.Bytes}},
    PRIMARY KEY (scope_id, conversation, seq)
);
CREATE UNIQUE INDEX events_by_id ON events (scope_id, conversation, id) WHERE standing = 'live';

-- A cut takes a suffix out of a history. It has a sequence of its own, so that watchers meet it in order.
CREATE TABLE cuts (
    scope_id     {{.Bytes}} NOT NULL,
    conversation BIGINT NOT NULL,
    seq          BIGINT NOT NULL,
    from_seq     BIGINT NOT NULL,
    PRIMARY KEY (scope_id, conversation, seq)
) {{.Clustered}};

-- What the resident index is built from. It repeats a little of each event, so that a cold recall reads one table.
CREATE TABLE passages (
    scope_id     {{.Bytes}} NOT NULL,
    conversation BIGINT NOT NULL,
    seq          BIGINT NOT NULL,
    part         INTEGER NOT NULL,
    span_start   INTEGER NOT NULL,
    span_end     INTEGER NOT NULL,
    role         TEXT NOT NULL,
    speaker      TEXT NOT NULL,
    said_at      BIGINT NOT NULL,
    utc_offset   INTEGER NOT NULL,
    importance   DOUBLE PRECISION NOT NULL,
    revision     BIGINT NOT NULL,
    terms        {{.Bytes}},
    model        TEXT NOT NULL,
    vector       {{.Bytes}},
    PRIMARY KEY (scope_id, conversation, seq, part)
);
CREATE INDEX passages_by_revision ON passages (scope_id, revision);

CREATE TABLE summaries (
    scope_id     {{.Bytes}} NOT NULL,
    conversation BIGINT NOT NULL,
    compaction   BOOLEAN NOT NULL,
    from_seq     BIGINT NOT NULL,
    to_seq       BIGINT NOT NULL,
    text         TEXT NOT NULL,
    origin       TEXT NOT NULL,
    actor        TEXT NOT NULL,
    manifest     TEXT NOT NULL,
    updated_at   BIGINT NOT NULL,
    PRIMARY KEY (scope_id, conversation, compaction, from_seq)
);

CREATE TABLE digests (
    scope_id      {{.Bytes}} NOT NULL,
    conversation  BIGINT NOT NULL,
    from_seq      BIGINT NOT NULL,
    to_seq        BIGINT NOT NULL,
    state         TEXT NOT NULL,
    extractor     TEXT NOT NULL,
    attempts      INTEGER NOT NULL,
    error         TEXT NOT NULL,
    input_tokens  BIGINT NOT NULL,
    output_tokens BIGINT NOT NULL,
    ended_at      BIGINT NOT NULL,
    PRIMARY KEY (scope_id, conversation, from_seq)
) {{.Clustered}};

-- The ids that a recall returned.
CREATE TABLE recalls (
    scope_id     {{.Bytes}} NOT NULL,
    id           BIGINT NOT NULL,
    trace_id     {{.ID}} NOT NULL,
    conversation TEXT NOT NULL,
    items        TEXT NOT NULL,
    recalled_at  BIGINT NOT NULL,
    expires_at   BIGINT NOT NULL,
    PRIMARY KEY (scope_id, id)
);
CREATE INDEX recalls_by_trace ON recalls (trace_id);
CREATE INDEX recalls_by_expiry ON recalls (expires_at);

-- Semantic memory.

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
CREATE INDEX facts_by_statement ON facts (scope_id, stated_at, id);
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
    event_id     TEXT NOT NULL,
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
    event_id       TEXT NOT NULL,
    seq            BIGINT NOT NULL,
    span_start     INTEGER NOT NULL,
    span_end       INTEGER NOT NULL,
    PRIMARY KEY (scope_id, id)
) {{.Clustered}};
CREATE INDEX decisions_by_fact ON decisions (scope_id, fact_id);
CREATE INDEX decisions_to_forget ON decisions (scope_id, decided_at) WHERE outcome = 'forget';
CREATE INDEX decisions_by_event ON decisions (scope_id, conversation, seq);

-- Working memory.

CREATE TABLE state_entries (
    scope_id     {{.Bytes}} NOT NULL,
    conversation {{.ID}} NOT NULL,
    name         {{.ID}} NOT NULL,
    revision     BIGINT NOT NULL,
    manifest     TEXT NOT NULL,
    updated_at   BIGINT NOT NULL,
    expires_at   BIGINT,
    value        {{.Bytes}},
    PRIMARY KEY (scope_id, conversation, name)
);
CREATE INDEX state_entries_by_expiry ON state_entries (expires_at) WHERE expires_at IS NOT NULL;

CREATE TABLE tasks (
    scope_id     {{.Bytes}} NOT NULL,
    id           {{.ID}} NOT NULL,
    ordinal      BIGINT NOT NULL,
    conversation TEXT NOT NULL,
    status       TEXT NOT NULL,
    revision     BIGINT NOT NULL,
    created_at   BIGINT NOT NULL,
    updated_at   BIGINT NOT NULL,
    title        TEXT NOT NULL,
    steps        TEXT NOT NULL,
    PRIMARY KEY (scope_id, id)
);
CREATE UNIQUE INDEX tasks_in_order ON tasks (scope_id, ordinal);
CREATE INDEX tasks_by_status ON tasks (scope_id, status, ordinal);

CREATE TABLE approvals (
    scope_id       {{.Bytes}} NOT NULL,
    id             {{.ID}} NOT NULL,
    ordinal        BIGINT NOT NULL,
    conversation   {{.ID}} NOT NULL,
    status         TEXT NOT NULL,
    reason         TEXT NOT NULL,
    policy_version TEXT NOT NULL,
    rights_hash    TEXT NOT NULL,
    at_seq         BIGINT NOT NULL,
    decided_by     TEXT NOT NULL,
    deciding_key   TEXT NOT NULL,
    created_at     BIGINT NOT NULL,
    void_at        BIGINT,
    action         TEXT NOT NULL,
    state          {{.Bytes}},
    PRIMARY KEY (scope_id, id)
);
CREATE UNIQUE INDEX approvals_in_order ON approvals (scope_id, ordinal);
CREATE INDEX approvals_by_conversation ON approvals (scope_id, conversation, ordinal);

CREATE TABLE effects (
    scope_id     {{.Bytes}} NOT NULL,
    name         {{.ID}} NOT NULL,
    ordinal      BIGINT NOT NULL,
    conversation TEXT NOT NULL,
    state        TEXT NOT NULL,
    begun_at     BIGINT NOT NULL,
    completed_at BIGINT,
    result       {{.Bytes}},
    PRIMARY KEY (scope_id, name)
);
CREATE INDEX effects_by_state ON effects (scope_id, state, ordinal);

-- Documents. Each write makes a new row, so a revision names one document as it was at one time.

-- The namespace is its labels, each ended by a zero byte. sliding_ttl is in nanoseconds, and 0 if reads renew nothing.
CREATE TABLE documents (
    scope_id    {{.Bytes}} NOT NULL,
    revision    BIGINT NOT NULL,
    created_at  BIGINT NOT NULL,
    updated_at  BIGINT NOT NULL,
    expires_at  BIGINT,
    sliding_ttl BIGINT NOT NULL,
    namespace   {{.Bytes}} NOT NULL,
    name        {{.ID}} NOT NULL,
    value       {{.Bytes}} NOT NULL,
    PRIMARY KEY (scope_id, revision),
    UNIQUE (scope_id, namespace, name)
);
CREATE INDEX documents_by_expiry ON documents (expires_at) WHERE expires_at IS NOT NULL;

-- The indexed text of documents, redacted.
CREATE TABLE document_passages (
    scope_id  {{.Bytes}} NOT NULL,
    revision  BIGINT NOT NULL,
    part      INTEGER NOT NULL,
    model     TEXT NOT NULL,
    embedding {{.Vector}},
    terms     {{.Bytes}},
    text      TEXT NOT NULL,
    PRIMARY KEY (scope_id, revision, part)
);
CREATE INDEX document_passages_unembedded ON document_passages (scope_id) WHERE model = '';

-- Checkpoints. The other tables name a thread by its number, which keeps their keys short.

CREATE TABLE threads (
    scope_id   {{.Bytes}} NOT NULL,
    id         BIGINT NOT NULL,
    expires_at BIGINT,
    name       {{.ID}} NOT NULL,
    PRIMARY KEY (scope_id, id),
    UNIQUE (scope_id, name)
) {{.Clustered}};
CREATE INDEX threads_by_expiry ON threads (expires_at) WHERE expires_at IS NOT NULL;

-- A hidden checkpoint has been removed, but is still a link in the history of a delta channel.
CREATE TABLE checkpoints (
    scope_id       {{.Bytes}} NOT NULL,
    thread         BIGINT NOT NULL,
    namespace      {{.ID}} NOT NULL,
    id             {{.ID}} NOT NULL,
    parent         {{.ID}} NOT NULL,
    hidden         BOOLEAN NOT NULL,
    run_id         {{.ID}} NOT NULL,
    versions       TEXT NOT NULL,
    delta_channels TEXT NOT NULL,
    metadata       {{.Bytes}},
    body_type      TEXT NOT NULL,
    body           {{.Bytes}},
    PRIMARY KEY (scope_id, thread, namespace, id)
);
CREATE INDEX checkpoints_by_run ON checkpoints (scope_id, run_id) WHERE run_id <> '';

CREATE TABLE checkpoint_writes (
    scope_id   {{.Bytes}} NOT NULL,
    thread     BIGINT NOT NULL,
    namespace  {{.ID}} NOT NULL,
    checkpoint {{.ID}} NOT NULL,
    task_id    {{.ID}} NOT NULL,
    idx        INTEGER NOT NULL,
    task_path  {{.Bytes}},
    channel    {{.ID}} NOT NULL,
    type       TEXT NOT NULL,
    data       {{.Bytes}},
    PRIMARY KEY (scope_id, thread, namespace, checkpoint, task_id, idx)
);

-- The id is a hash of the namespace, the channel and the version. A large value keeps only its ends in data.
CREATE TABLE channel_values (
    scope_id {{.Bytes}} NOT NULL,
    thread   BIGINT NOT NULL,
    size     INTEGER NOT NULL,
    id       {{.ID}} NOT NULL,
    type     TEXT NOT NULL,
    chunks   TEXT NOT NULL,
    data     {{.Bytes}},
    PRIMARY KEY (scope_id, thread, id)
);

CREATE TABLE channel_chunks (
    scope_id {{.Bytes}} NOT NULL,
    thread   BIGINT NOT NULL,
    id       BIGINT NOT NULL,
    hash     {{.ID}} NOT NULL,
    data     {{.Bytes}} NOT NULL,
    PRIMARY KEY (scope_id, thread, id),
    UNIQUE (scope_id, thread, hash)
);
