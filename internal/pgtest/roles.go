package pgtest

import (
	"crypto/rand"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"
)

// IsDirect reports whether an address is the superuser's on the shared server, with nothing in between.
func IsDirect(address string) bool {
	given, err := url.Parse(address)
	if err != nil {
		return false
	}
	shared, err := sharedServer()
	return err == nil && given.Host == shared.Host && given.User.String() == shared.User.String()
}

// Guest makes a role with no rights, and returns its name and its address for a superuser's database.
func Guest(tb testing.TB, database string) (role, address string) {
	tb.Helper()
	owner, err := url.Parse(database)
	require.NoError(tb, err)
	guest := *owner
	guest.User = createRole(tb)
	role = guest.User.Username()
	tb.Cleanup(func() { require.NoError(tb, execute(*owner, "DROP OWNED BY "+role)) }) // which revokes what it was granted
	return role, guest.String()
}

func createRole(tb testing.TB) *url.Userinfo {
	tb.Helper()
	role, password := uniqueName(), rand.Text()
	administer(tb, "CREATE ROLE "+role+" LOGIN PASSWORD '"+password+"'")
	tb.Cleanup(func() { administer(tb, "DROP ROLE "+role) })
	return url.UserPassword(role, password)
}
