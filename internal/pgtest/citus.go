package pgtest

import (
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/postgres"
)

// OnCitus reports whether the tests were given the address of a Citus coordinator.
func OnCitus(tb testing.TB) bool {
	tb.Helper()
	server(tb)
	return hasCitus()
}

var hasCitus = sync.OnceValue(func() bool {
	address, err := sharedServer()
	return err == nil && execute(address, "SELECT citus_version()") == nil
})

// spareSchemas holds the addresses of those that tests have finished with, since distributing one takes seconds.
var spareSchemas = make(chan string, 64)

// distributedURL lends a schema in place of a database, which would be no part of the cluster. It is emptied, but never dropped.
func distributedURL(tb testing.TB) (address string) {
	tb.Helper()
	select {
	case address = <-spareSchemas:
	default:
		address = distributeSchema(tb)
	}
	tb.Cleanup(func() {
		if !tb.Failed() && empty(address) == nil {
			select {
			case spareSchemas <- address:
			default:
			}
		}
	})
	return address
}

func distributeSchema(tb testing.TB) string {
	tb.Helper()
	const shards = 4
	name, address := uniqueName(), server(tb)
	administer(tb, "CREATE EXTENSION IF NOT EXISTS vector; CREATE SCHEMA "+name)
	query := address.Query()
	query.Set("search_path", name+",public")
	address.RawQuery = query.Encode()

	db, err := postgres.Open(tb.Context(), address.String())
	require.NoError(tb, err)
	defer db.Close()
	_, err = postgres.Distribute(tb.Context(), db, shards)
	require.NoError(tb, err)
	return address.String()
}

func empty(address string) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	db, err := postgres.OpenCurrent(ctx, address)
	if err != nil {
		return err
	}
	defer db.Close()
	var script strings.Builder
	for _, table := range store.Inventory {
		if table.Name != store.SchemaVersions.Name {
			script.WriteString("DELETE FROM " + table.Name + ";")
		}
	}
	return db.Direct().Exec(ctx, script.String())
}
