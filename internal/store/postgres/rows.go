package postgres

import (
	"cmp"
	"database/sql/driver"
	"io"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
)

// rows gives database/sql the answers to the queries that end a pipeline.
type rows struct {
	pipeline *pipeline
	results  pgx.BatchResults
	found    pgx.Rows // the answer that is being read
	unread   int      // how many follow it
}

func (r *rows) HasNextResultSet() bool { return r.unread > 0 }

func (r *rows) NextResultSet() (err error) {
	if r.unread == 0 {
		return io.EOF
	}
	if r.unread--; r.found != nil {
		r.found.Close()
	}
	r.found, err = r.results.Query() //nolint:sqlclosecheck // Close does
	return r.pipeline.fail(err)
}

func (r *rows) Columns() []string {
	names := make([]string, len(r.found.FieldDescriptions()))
	for i, field := range r.found.FieldDescriptions() {
		names[i] = field.Name
	}
	return names
}

func (r *rows) Next(values []driver.Value) (err error) {
	if !r.found.Next() {
		return cmp.Or(r.found.Err(), io.EOF)
	}
	fields, types := r.found.FieldDescriptions(), r.pipeline.conn.TypeMap()
	for i, raw := range r.found.RawValues() {
		switch known, ok := types.TypeForOID(fields[i].DataTypeOID); {
		case raw == nil:
			values[i] = nil
		case fields[i].DataTypeOID == pgtype.ByteaOID && fields[i].Format == pgx.BinaryFormatCode:
			values[i] = raw // good until the next row, which is all that database/sql asks
		case !ok: // such as a vector, which comes as text
			values[i] = string(raw)
		default:
			if values[i], err = known.Codec.DecodeDatabaseSQLValue(types, known.OID, fields[i].Format, raw); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *rows) Close() error {
	r.found.Close()
	return r.pipeline.fail(r.results.Close())
}
