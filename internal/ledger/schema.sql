-- Times are Unix milliseconds. The counts do not overlap, but write_1h is part of cache_write.
-- stated is the agent's own figure for the cost, in picodollars.

-- The id is a hash. A copied response was found only outside the session that made it.
CREATE TABLE responses (
	at INT, id INT, account INT, kind INT, copied INT,
	input INT, cache_write INT, write_1h INT, cache_read INT, output INT, stated INT,
	PRIMARY KEY (at, id)
) WITHOUT ROWID;
-- Where each response is. An index would do, but this way both tables are filled in their own order.
CREATE TABLE response_ids (id INTEGER PRIMARY KEY, at INT);

-- Sessions and subagents.
CREATE TABLE accounts (
	id INTEGER PRIMARY KEY, agent TEXT, session TEXT, parent TEXT, cwd TEXT, title TEXT, prompt TEXT,
	UNIQUE (agent, session)
);

-- What a price depends on, besides time and size.
CREATE TABLE kinds (id INTEGER PRIMARY KEY, agent TEXT, model TEXT, flags INT, UNIQUE (agent, model, flags));

-- The responses again, summed by quarter of an hour and by the highest of the tiers that their size is above.
CREATE TABLE sums (
	at INT, account INT, kind INT, tier INT,
	input INT, cache_write INT, write_1h INT, cache_read INT, output INT, stated INT,
	PRIMARY KEY (at, account, kind, tier)
) WITHOUT ROWID;
CREATE TABLE tiers (above INTEGER PRIMARY KEY);

-- How far each file is read. The id is a hash of its path. The seal, a hash of its path, inode,
-- size and time, is 0 until it is read to its end.
CREATE TABLE sources (id INTEGER PRIMARY KEY, seal INT, written INT, path TEXT, bookmark TEXT);
CREATE INDEX source_seals ON sources (written, seal);

CREATE TABLE homes (agent TEXT, folder TEXT, PRIMARY KEY (agent, folder)) WITHOUT ROWID;

-- When every folder was last searched, and how many microseconds that took. One row at most.
CREATE TABLE surveys (id INTEGER PRIMARY KEY, at INT, took INT);
