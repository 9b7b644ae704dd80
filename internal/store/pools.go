package store

import "database/sql"

// Pools describes the connection pools, by name.
func (db *DB) Pools() map[string]sql.DBStats {
	if db.reader == db.writer {
		return map[string]sql.DBStats{"shared": db.reader.Stats()}
	}
	return map[string]sql.DBStats{"read": db.reader.Stats(), "write": db.writer.Stats()}
}
