package archive

import (
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/sqlite"
)

// leftOut says why each of the other tables does not travel.
var leftOut = map[string]string{
	"scopes":          "the scope record has the counters that callers see, and the rest are of this database",
	"purges":          "an export finishes them first",
	"restores":        "they are running in this database",
	"restored_scopes": "it says how this database was filled",
	"api_keys":        "access belongs to the deployment",
	"sessions":        "access belongs to the deployment",
	"audit_log":       "it records what was done to this deployment",
	"index_images":    "a cache of what passages and facts hold",
	"settings":        "the header has the model",
	"schema_versions": "the header has the format's version",
}

func TestEveryColumnIsAccountedFor(t *testing.T) {
	db, err := sqlite.Open(t.Context(), t.TempDir())
	require.NoError(t, err)
	defer db.Close()
	for _, table := range store.Inventory {
		i := slices.IndexFunc(Kinds, func(k *Kind) bool { return k.Table.Name == table.Name })
		if leftOut[table.Name] != "" {
			assert.Negative(t, i, table.Name)
			continue
		}
		require.GreaterOrEqual(t, i, 0, "give %s a Kind in records.go, or a reason in leftOut", table.Name)
		stored, err := store.Column[string](t.Context(), db.Direct(), "SELECT name FROM pragma_table_info(?)", table.Name)
		require.NoError(t, err)
		placing := func(column string) bool { return column == "scope_id" || column == "tenant" }
		if Kinds[i] == Scope {
			stored = append(stored, "generation", "last_id") // from scopes
		}
		assert.ElementsMatch(t, slices.DeleteFunc(stored, placing), slices.DeleteFunc(append(Kinds[i].Columns(), Kinds[i].Derived...), placing),
			"each column of %s must be a field in records.go, or be listed there as derived", table.Name)
	}
}

func TestTheManualNamesEveryField(t *testing.T) {
	manual, err := os.ReadFile("../../docs/archives.md")
	require.NoError(t, err)
	for _, kind := range Kinds {
		row := regexp.MustCompile("(?m)^\\| `" + kind.Type + "` \\|.*").FindString(string(manual))
		for _, f := range kind.fields {
			assert.Contains(t, row, "`"+f.name()+"`", "the row of %s in docs/archives.md", kind.Type)
			assert.NotContains(t, []string{"type", "crc"}, f.name(), "every line has that field already")
		}
	}
}
