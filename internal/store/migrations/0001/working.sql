-- Working memory. conversation is a name, since there may be no such log yet, or empty for the whole scope.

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
    conversation {{.ID}} NOT NULL,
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

-- policy_version is the caller's own label, and not that of a write policy.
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
    denial_claimed BOOLEAN NOT NULL,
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
    conversation {{.ID}} NOT NULL,
    status       TEXT NOT NULL,
    begun_at     BIGINT NOT NULL,
    completed_at BIGINT,
    result       {{.Bytes}},
    PRIMARY KEY (scope_id, name)
);
CREATE INDEX effects_by_status ON effects (scope_id, status, ordinal);
