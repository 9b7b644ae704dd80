-- Images of large scopes' resident indexes, in pieces, which spare a first recall from reading every passage.
-- They are a cache, and go whenever the scope's epoch changes. Piece 0 describes the others, and is written last.
CREATE TABLE index_images (
    scope_id {{.Bytes}} NOT NULL,
    id       BIGINT NOT NULL,
    piece    INTEGER NOT NULL,
    checksum BIGINT NOT NULL,
    data     {{.Bytes}} NOT NULL,
    PRIMARY KEY (scope_id, id, piece)
);
