package store_test

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/pgtest"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
)

// withDefault connects as if the database's operator had changed a setting.
func withDefault(t *testing.T, address, name, value string) *store.DB {
	t.Helper()
	changed := must(url.Parse(address))
	query := changed.Query()
	query.Set(name, value)
	changed.RawQuery = query.Encode()
	return oneConnection(t, changed.String())
}

func TestAWriterSeesWhatWasCommittedSinceItBeganWhateverTheDefault(t *testing.T) {
	t.Parallel()
	ctx, address := t.Context(), pgtest.DirectURL(t)
	strict, other := withDefault(t, address, "default_transaction_isolation", "serializable"), oneConnection(t, address)
	require.NoError(t, strict.Write(ctx, func(tx store.Tx) error {
		assert.Empty(t, settingNames(t, tx))
		require.NoError(t, other.Direct().Exec(ctx, insertSetting, "meanwhile", ""))
		assert.Equal(t, []string{"meanwhile"}, settingNames(t, tx))
		return nil
	}))
}

func TestKeepingTheModelNeedsNoWrite(t *testing.T) {
	t.Parallel()
	ctx, address := t.Context(), pgtest.DirectURL(t)
	use := func(db *store.DB, model string) error {
		return db.Write(ctx, func(tx store.Tx) error {
			_, err := control.SwitchModel(ctx, tx, model)
			return err
		})
	}
	require.NoError(t, use(oneConnection(t, address), "first"))
	readOnly := withDefault(t, address, "default_transaction_read_only", "on")
	require.NoError(t, use(readOnly, "first"))
	require.ErrorIs(t, use(readOnly, "second"), store.ErrReadOnly)
}
