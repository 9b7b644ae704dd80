package pgtest

import (
	"errors"
	"net/url"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/testenv"
)

// PoolerSize is how many connections the pooler makes to one database.
const PoolerSize = 3

var errNoPooler = errors.New("pgbouncer is not on the PATH; on Debian, apt install pgbouncer")

// PooledURL is like [URL], but leads through a real PgBouncer in transaction mode.
func PooledURL(tb testing.TB) string {
	tb.Helper()
	server(tb)
	pooler, err := sharedPooler()
	if errors.Is(err, errNoPooler) {
		testenv.Missing(tb, "PgBouncer", err)
	}
	require.NoError(tb, err)
	name, _ := createDatabase(tb)
	pooler.Path = "/" + name
	return pooler.String()
}

var sharedPooler = sync.OnceValues(func() (url.URL, error) {
	address, err := sharedServer()
	if err != nil {
		return url.URL{}, err
	}
	return startPooler(address)
})
