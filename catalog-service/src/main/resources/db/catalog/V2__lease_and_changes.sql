-- One row, which the active catalog keeps changing.
CREATE TABLE catalog.lease (
    holder VARCHAR(100) NOT NULL,
    body TEXT NOT NULL
);
INSERT INTO catalog.lease VALUES ('', '{"id":"","address":"","beat":0}');

-- Who changed which definition. It is never pruned.
CREATE TABLE catalog.changes (
    id VARCHAR(100) PRIMARY KEY,
    place BIGINT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX changes_in_order ON catalog.changes (place);
