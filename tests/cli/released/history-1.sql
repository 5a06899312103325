BEGIN TRANSACTION;
CREATE TABLE imports (problem TEXT NOT NULL, file TEXT NOT NULL, PRIMARY KEY (problem, file)) WITHOUT ROWID;
CREATE TABLE reports (submission INTEGER PRIMARY KEY, json TEXT NOT NULL);
INSERT INTO "reports" VALUES(1,'{"schema":1,"problem":"sum","submission":"sum_7.py","language":"python","verdict":"WA","score":30,"max_score":100,"message":"","subtasks":[{"name":"1","points":30,"score":30,"verdict":"AC","tests":["1/a"]},{"name":"2","points":70,"score":0,"verdict":"WA","tests":["2/secret"]}],"tests":[{"name":"1/a","verdict":"AC","score":1,"cpu_ms":61.596,"wall_ms":106.818,"memory_kib":13412,"message":"","near_limit":false},{"name":"2/secret","verdict":"WA","score":0,"cpu_ms":89.522,"wall_ms":143.872,"memory_kib":13376,"message":"line 1: expected \"123451\", got \"7\"","near_limit":false,"evidence":{"input":"123450 1\n","mismatch":{"expected":{"line":1,"column":1,"first_line":1,"lines":["123451"]},"got":{"line":1,"column":1,"first_line":1,"lines":["7"]}},"output":"","stderr":"","conversation":[]}},{"name":"sample/1","verdict":"AC","score":1,"cpu_ms":63.456,"wall_ms":107.134,"memory_kib":13420,"message":"","near_limit":false,"sample":true}],"time_limit_ms":5000,"memory_limit_kib":1048576,"partial":false,"notes":[],"sandbox":{"confined":true,"landlock":11,"portable":false,"seccomp":true},"title":"","basis":"authored","test_count":3,"deciding_test":"2/secret","files":["sum_7.py"],"sources":["print(7)"],"source_digest":"f5acd282f415e9db"}');
CREATE TABLE settings (name TEXT PRIMARY KEY, json TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE sources (submission INTEGER NOT NULL, name TEXT NOT NULL, content BLOB NOT NULL);
INSERT INTO "sources" VALUES(1,'sum_7.py',X'7072696E74283729');
CREATE TABLE submissions (
        id INTEGER PRIMARY KEY,
        problem TEXT NOT NULL,
        student TEXT NOT NULL,
        via TEXT NOT NULL,
        submitted_ms INTEGER,
        language TEXT,
        is_waiting INTEGER NOT NULL,
        verdict TEXT,
        score REAL,
        max_score REAL,
        basis TEXT,
        is_partial INTEGER NOT NULL DEFAULT 0,
        cpu_ms REAL,
        memory_kib INTEGER,
        rank REAL
    );
INSERT INTO "submissions" VALUES(1,'sum','','run',1798557526641,'python',0,'WA',30.0,100.0,'authored',0,89.522,13420,30.0);
CREATE INDEX by_problem ON submissions (student, problem, submitted_ms, rank);
CREATE INDEX by_time ON submissions (submitted_ms, id, student, problem);
CREATE INDEX unsettled ON submissions (id) WHERE is_waiting OR verdict = 'JE';
CREATE INDEX by_submission ON sources (submission);
COMMIT;
PRAGMA user_version = 1;
