-- Episodic memory.

-- parent and forked_from are names. Work is pending while embedded_seq or digested_seq is short of last_seq.
CREATE TABLE conversations (
    scope_id      {{.Bytes}} NOT NULL,
    id            BIGINT NOT NULL,
    name          {{.ID}} NOT NULL,
    title         TEXT NOT NULL,
    agent         TEXT NOT NULL,
    history       TEXT NOT NULL,
    keep_copy     BOOLEAN NOT NULL,
    standalone    BOOLEAN NOT NULL,
    parent        {{.ID}} NOT NULL,
    parent_call   TEXT NOT NULL,
    forked_from   {{.ID}} NOT NULL,
    forked_at_seq BIGINT NOT NULL,
    handle        TEXT NOT NULL,
    imported_from TEXT NOT NULL,
    last_seq      BIGINT NOT NULL,
    created_at    BIGINT NOT NULL,
    active_at     BIGINT NOT NULL,
    opened_at     BIGINT,
    ran_at        BIGINT NOT NULL,
    closed_at     BIGINT,
    embedded_seq  BIGINT NOT NULL,
    embed_due_at  BIGINT NOT NULL,
    digested_seq  BIGINT NOT NULL,
    digest_due_at BIGINT NOT NULL,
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
    tags           TEXT NOT NULL,
    metadata       TEXT NOT NULL,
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

-- What the resident index is built from. entry packs the search terms with a little of the event and
-- of this row, because a cold recall reads every row and pays by the column.
CREATE TABLE passages (
    scope_id     {{.Bytes}} NOT NULL,
    conversation BIGINT NOT NULL,
    seq          BIGINT NOT NULL,
    revision     BIGINT NOT NULL,
    part         INTEGER NOT NULL,
    span_start   INTEGER NOT NULL,
    span_end     INTEGER NOT NULL,
    entry        {{.Bytes}} NOT NULL,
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
    status        TEXT NOT NULL,
    extractor     TEXT NOT NULL,
    attempts      INTEGER NOT NULL,
    error         TEXT NOT NULL,
    input_tokens  BIGINT NOT NULL,
    output_tokens BIGINT NOT NULL,
    ended_at      BIGINT NOT NULL,
    PRIMARY KEY (scope_id, conversation, from_seq)
) {{.Clustered}};
CREATE INDEX digests_parked ON digests (scope_id, conversation) WHERE status IN ('failed', 'cancelled');

-- The ids that a recall returned.
CREATE TABLE recalls (
    scope_id     {{.Bytes}} NOT NULL,
    id           BIGINT NOT NULL,
    trace_id     {{.ID}} NOT NULL,
    conversation {{.ID}} NOT NULL,
    items        TEXT NOT NULL,
    recalled_at  BIGINT NOT NULL,
    expires_at   BIGINT NOT NULL,
    PRIMARY KEY (scope_id, id)
);
CREATE INDEX recalls_by_trace ON recalls (trace_id);
CREATE INDEX recalls_by_expiry ON recalls (expires_at);
