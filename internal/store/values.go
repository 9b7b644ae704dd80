package store

import (
	"crypto/sha256"
	"database/sql"
	"database/sql/driver"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"reflect"
	"time"
)

// ScopeID identifies a scope. It is a hash of the scope's name, so a request
// finds its rows with no look-up, and what outlives an erasure names nobody.
type ScopeID [16]byte

// NewScopeID hashes the parts of a name, each with its length so that no two names run together.
func NewScopeID(parts ...string) ScopeID {
	var name []byte
	for _, part := range parts {
		name = append(binary.AppendUvarint(name, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(name)
	return ScopeID(sum[:len(ScopeID{})])
}

func (id ScopeID) String() string { return hex.EncodeToString(id[:]) }

// Value implements driver.Valuer.
func (id ScopeID) Value() (driver.Value, error) { return id[:], nil }

// Scan implements sql.Scanner.
func (id *ScopeID) Scan(src any) error {
	raw, ok := src.([]byte)
	if !ok || len(raw) != len(id) {
		return fmt.Errorf("a scope id must be %d bytes", len(id))
	}
	copy(id[:], raw)
	return nil
}

// Field adapts a Go value to a column, for both reading and writing.
type Field interface {
	sql.Scanner
	driver.Valuer
}

// Time stores t in microseconds, and the zero time as NULL. It reads back in UTC.
func Time(t *time.Time) Field { return timeField{t} }

type timeField struct{ t *time.Time }

func (f timeField) Value() (driver.Value, error) {
	if f.t.IsZero() {
		return nil, nil
	}
	return f.t.UnixMicro(), nil
}

func (f timeField) Scan(src any) error {
	switch micros := src.(type) {
	case nil:
		*f.t = time.Time{}
	case int64:
		*f.t = time.UnixMicro(micros).UTC()
	default:
		return fmt.Errorf("cannot read %T as a time", src)
	}
	return nil
}

// Zone stores the UTC offset of t. Its column must follow the one that holds t.
func Zone(t *time.Time) Field { return zoneField{t} }

type zoneField struct{ t *time.Time }

func (f zoneField) Value() (driver.Value, error) {
	_, offset := f.t.Zone()
	return int64(offset), nil
}

func (f zoneField) Scan(src any) error {
	offset, ok := src.(int64)
	if !ok {
		return fmt.Errorf("cannot read %T as a UTC offset", src)
	}
	if offset != 0 {
		*f.t = f.t.In(time.FixedZone("", int(offset)))
	}
	return nil
}

// Bytes stores s as bytes, because PostgreSQL's text cannot hold NUL.
func Bytes(s *string) Field { return bytesField{s} }

type bytesField struct{ s *string }

func (f bytesField) Value() (driver.Value, error) { return []byte(*f.s), nil }

func (f bytesField) Scan(src any) error {
	var text sql.NullString
	err := text.Scan(src)
	*f.s = text.String
	return err
}

// JSON stores a small value as JSON text.
func JSON[T any](v *T) Field { return jsonField[T]{v} }

type jsonField[T any] struct{ v *T }

func (f jsonField[T]) Value() (driver.Value, error) {
	encoded, err := json.Marshal(f.v)
	return string(encoded), err
}

func (f jsonField[T]) Scan(src any) error {
	var (
		text  sql.NullString
		fresh T // never share memory with the row before
	)
	if err := text.Scan(src); err != nil {
		return err
	}
	if *f.v = fresh; text.String == "null" || text.String == "{}" && reflect.TypeFor[T]().Kind() == reflect.Struct { // the usual values, in columns that are read by the thousand
		return nil
	}
	return json.Unmarshal([]byte(text.String), f.v)
}
