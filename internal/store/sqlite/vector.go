package sqlite

import (
	"database/sql/driver"
	"encoding/binary"
	"errors"
	"math"

	"modernc.org/sqlite"
)

// SQLite gets pgvector's inner_product, so that one query searches both databases.
func init() {
	sqlite.MustRegisterDeterministicScalarFunction("inner_product", 2, innerProduct)
}

func encodeVector(v []float32) any {
	encoded := make([]byte, 0, 4*len(v))
	for _, x := range v {
		encoded = binary.LittleEndian.AppendUint32(encoded, math.Float32bits(x))
	}
	return encoded
}

func innerProduct(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
	a, _ := args[0].([]byte)
	b, _ := args[1].([]byte)
	if len(a) != len(b) {
		return nil, errors.New("the vectors differ in width")
	}
	var sum float32
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		sum += math.Float32frombits(binary.LittleEndian.Uint32(a)) * math.Float32frombits(binary.LittleEndian.Uint32(b))
	}
	return float64(sum), nil
}
