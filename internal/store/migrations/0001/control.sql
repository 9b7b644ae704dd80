-- Global tables. They hold no content.

CREATE TABLE settings (
    name  {{.ID}} PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE policies (
    tenant     {{.ID}} NOT NULL,
    version    BIGINT NOT NULL,
    yaml       TEXT NOT NULL,
    extractor  TEXT NOT NULL,
    retention  {{.ID}} NOT NULL,
    actor      TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (tenant, version)
);

-- Per-scope tables, as are those of the other files unless they say otherwise.

-- The only place that holds a scope's name, of which its id is a hash.
CREATE TABLE scope_directory (
    scope_id {{.Bytes}} PRIMARY KEY,
    tenant   {{.ID}} NOT NULL,
    kind     {{.ID}} NOT NULL,
    name     {{.ID}} NOT NULL
);
CREATE UNIQUE INDEX scope_directory_by_name ON scope_directory (tenant, kind, name, scope_id);

-- tenant is empty unless the scope is listed. swept_for is the retention, of a policy, under which sweep_at was worked out.
CREATE TABLE scopes (
    scope_id   {{.Bytes}} PRIMARY KEY,
    generation BIGINT NOT NULL DEFAULT 0,
    epoch      BIGINT NOT NULL DEFAULT 0,
    revision   BIGINT NOT NULL DEFAULT 0,
    last_id    BIGINT NOT NULL DEFAULT 0,
    sweep_at   BIGINT,
    listed     BOOLEAN NOT NULL DEFAULT FALSE,
    purging    BOOLEAN NOT NULL DEFAULT FALSE,
    unscrubbed BOOLEAN NOT NULL DEFAULT FALSE,
    restoring  {{.ID}} NOT NULL DEFAULT '',
    tenant     {{.ID}} NOT NULL DEFAULT '',
    swept_for  {{.ID}} NOT NULL DEFAULT ''
);
CREATE INDEX scopes_unscrubbed ON scopes (scope_id) WHERE unscrubbed;
CREATE INDEX scopes_restoring ON scopes (restoring) WHERE restoring <> '';
CREATE INDEX scopes_by_sweep ON scopes (sweep_at) WHERE sweep_at IS NOT NULL;
CREATE INDEX scopes_by_retention ON scopes (tenant, swept_for);
