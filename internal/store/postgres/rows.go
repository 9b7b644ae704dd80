package postgres

import (
	"cmp"
	"database/sql/driver"
	"io"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
)

// rows gives database/sql the answer to the query that ends a pipeline.
type rows struct {
	found  pgx.Rows
	types  *pgtype.Map
	finish func() error // reads the pipeline to its end
}

func (r rows) Columns() []string {
	names := make([]string, len(r.found.FieldDescriptions()))
	for i, field := range r.found.FieldDescriptions() {
		names[i] = field.Name
	}
	return names
}

func (r rows) Next(values []driver.Value) (err error) {
	if !r.found.Next() {
		return cmp.Or(r.found.Err(), io.EOF)
	}
	fields := r.found.FieldDescriptions()
	for i, raw := range r.found.RawValues() {
		switch known, ok := r.types.TypeForOID(fields[i].DataTypeOID); {
		case raw == nil:
			values[i] = nil
		case fields[i].DataTypeOID == pgtype.ByteaOID && fields[i].Format == pgx.BinaryFormatCode:
			values[i] = raw // good until the next row, which is all that database/sql asks
		case !ok: // such as a vector, which comes as text
			values[i] = string(raw)
		default:
			if values[i], err = known.Codec.DecodeDatabaseSQLValue(r.types, known.OID, fields[i].Format, raw); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r rows) Close() error {
	r.found.Close()
	return r.finish()
}
