package store

import "github.com/carryover-memory/carryover/memory"

// The faults of a database that last until an operator mends them. Each says what to do.
var (
	ErrFull = memory.Errorf(memory.ErrUnavailable, "DATABASE_FULL",
		"the database's disk is full, over a quota, or failing to write: make room on it, and writes resume")
	ErrReadOnly = memory.Errorf(memory.ErrUnavailable, "DATABASE_READ_ONLY",
		"the database is read-only: let the server write to the data folder and its files, or point it at a PostgreSQL primary that takes writes")
	ErrDamaged = memory.Errorf(memory.ErrUnavailable, "DATABASE_DAMAGED",
		"the database is damaged: keep a copy of its files, check the disk, and restore a backup")
)
