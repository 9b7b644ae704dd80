-- Restores.

-- The restores that are running, which is a global table. One that is past its expires_at has been abandoned.
CREATE TABLE restores (
    id         {{.ID}} PRIMARY KEY,
    expires_at BIGINT NOT NULL
);

-- The archive that a generation of a scope was filled from.
CREATE TABLE restored_scopes (
    scope_id   {{.Bytes}} NOT NULL,
    generation BIGINT NOT NULL,
    archive    {{.ID}} NOT NULL,
    PRIMARY KEY (scope_id, generation)
) {{.Clustered}};
