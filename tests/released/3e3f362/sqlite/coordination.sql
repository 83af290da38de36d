PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE access_keys (id TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT;
CREATE TABLE cursor_secret (secret TEXT NOT NULL) STRICT;
INSERT INTO "cursor_secret" VALUES('5559D0DB11D8058C94EDFF328436AD48780E70EEE96F30ECA621CB5C04FA1C76');
CREATE TABLE records (
            position INTEGER PRIMARY KEY AUTOINCREMENT,
            owner TEXT NOT NULL,
            kind TEXT NOT NULL,
            id TEXT NOT NULL,
            created_at INTEGER NOT NULL,
            expires_at INTEGER NOT NULL,
            summary TEXT NOT NULL,
            body TEXT NOT NULL,
            UNIQUE (owner, kind, id)
        ) STRICT;
INSERT INTO "records" VALUES(1,'name:ada','handoff','handoff-6a4ddd9474acf740',1798731262217341,9223372036854775807,'{"handoff_id":"handoff-6a4ddd9474acf740","created_at":"2026-12-31T15:34:22Z","agent_id":"surveyor","session_type":"review","completed":[],"decisions":[],"artifacts":[],"pending":[],"blockers":[],"next_agent":null,"format":1}','{"handoff_id":"handoff-6a4ddd9474acf740","created_at":"2026-12-31T15:34:22Z","agent_id":"surveyor","session_type":"review","completed":[],"decisions":[],"artifacts":[],"pending":[],"blockers":[],"next_agent":null,"format":1}');
INSERT INTO "records" VALUES(2,'name:ada','handoff','handoff-ce0b60b2c379b053',1798731262251097,9223372036854775807,'{"handoff_id":"handoff-ce0b60b2c379b053","created_at":"2026-12-31T15:34:22Z","agent_id":"builder","session_type":"development","completed":["Laid the deck.","Painted the rails — twice."],"decisions":["Oak, not pine."],"artifacts":["plans/deck.pdf"],"pending":["Test the load."],"blockers":["The permit is late."],"next_agent":"surveyor","format":1}','{"handoff_id":"handoff-ce0b60b2c379b053","created_at":"2026-12-31T15:34:22Z","agent_id":"builder","session_type":"development","completed":["Laid the deck.","Painted the rails — twice."],"decisions":["Oak, not pine."],"artifacts":["plans/deck.pdf"],"pending":["Test the load."],"blockers":["The permit is late."],"next_agent":"surveyor","format":1}');
CREATE INDEX records_in_order ON records (owner, kind, position);
CREATE INDEX records_by_expiry ON records (expires_at);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('records',2);
COMMIT;
