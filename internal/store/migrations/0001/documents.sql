-- Documents. Each write makes a new row, so a revision names one document as it was at one time.

-- The namespace is its labels, each ended by a zero byte. sliding_ttl is 0 if reads renew nothing.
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
