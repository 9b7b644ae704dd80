package sqlite

import (
	"crypto/sha256"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/store"
)

func TestScrubbingClearsResidueAndHarmsNothing(t *testing.T) {
	ctx := t.Context()
	db, err := Open(ctx, t.TempDir())
	require.NoError(t, err)
	defer db.Close()
	random := rand.New(rand.NewPCG(1, 2))
	ask := func(query string) (answer string) {
		_, err := db.Direct().Row(ctx, []any{&answer}, query)
		require.NoError(t, err)
		return answer
	}
	const (
		residue  = "SELECT COUNT(*) FROM sqlite_dbpage WHERE has_residue(data)"
		contents = "SELECT group_concat(name || value ORDER BY name) FROM settings"
	)
	for range 3 {
		require.NoError(t, db.Write(ctx, func(tx store.Tx) error {
			for range 1000 {
				// Some values overflow their page, and begin as a b-tree page does.
				value := strings.Repeat("\x0d\x01\x01\x01\x01\x0f", 1+random.IntN(60)*random.IntN(30))
				require.NoError(t, tx.Exec(ctx, "INSERT OR REPLACE INTO settings VALUES (?, ?)", strconv.Itoa(random.IntN(800)), value))
			}
			return nil
		}))
		before := ask(contents)
		require.NotEqual(t, "0", ask(residue))

		require.NoError(t, db.Scrub(ctx))
		assert.Equal(t, "0", ask(residue))
		assert.Equal(t, "ok", ask("PRAGMA integrity_check"))
		assert.Equal(t, sha256.Sum256([]byte(before)), sha256.Sum256([]byte(ask(contents))))
	}
}
