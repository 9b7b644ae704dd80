package app

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"time"

	"github.com/carryover-memory/carryover/internal/oidc"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/memory"
)

// maxLimitedCallers bounds the memory that rate limits take.
const maxLimitedCallers = 100_000

var (
	errNoKey      = memory.Errorf(memory.ErrUnauthenticated, "KEY_MISSING", `the request has no key: send "Authorization: Bearer KEY"`)
	errBadKey     = memory.Errorf(memory.ErrUnauthenticated, "KEY_INVALID", "the key is unknown, or has been revoked or rotated")
	errExpiredKey = memory.Errorf(memory.ErrUnauthenticated, "KEY_EXPIRED", "the key has expired")
)

// hashSecret needs no salt or stretching, because secrets are long and random.
func hashSecret(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// Identify finds who holds a key or a token.
func (a *App) Identify(ctx context.Context, secret string) (caller Caller, err error) {
	switch hash := hashSecret(secret); {
	case secret == "":
		err = errNoKey
	case subtle.ConstantTimeCompare(hash, a.operatorHash) == 1:
		caller = operator
	case isSession(secret):
		caller, err = a.sessionHolder(ctx, secret)
	case isCode(secret):
		caller, err = a.codeHolder(ctx, secret)
	case a.tokens != nil && oidc.IsToken(secret):
		caller, err = a.tokenHolder(ctx, secret)
	default:
		caller, err = a.keyHolder(ctx, hash)
	}
	return caller, err
}

// Authenticate is Identify, and counts the call against the caller's rate limit.
func (a *App) Authenticate(ctx context.Context, secret string) (Caller, error) {
	caller, err := a.Identify(ctx, secret)
	if err != nil {
		return Caller{}, err
	}
	if wait := a.rates.Take(caller.actor(), caller.Limit, time.Now()); wait > 0 {
		return Caller{}, &memory.Error{
			Class: memory.ErrOverloaded, Reason: "RATE_LIMITED", RetryAfter: wait,
			Message: fmt.Sprintf("over the rate limit of %d a minute: retry in %s", caller.Limit.PerMinute, wait),
		}
	}
	return caller, nil
}

// keyHolder asks the database each time, so a change to a key holds at once on every replica.
func (a *App) keyHolder(ctx context.Context, hash []byte) (Caller, error) {
	key, previous, found, err := control.KeyByHash(ctx, a.db.Direct(), hash)
	if err != nil {
		return Caller{}, err
	}
	switch status := key.Status(now()); {
	case !found || status == control.KeyRevoked:
		return Caller{}, errBadKey
	case status == control.KeyExpired:
		return Caller{}, errExpiredKey
	case previous && status != control.KeyRotating:
		return Caller{}, errBadKey
	case previous:
		key.ExpiresAt = soonest(key.ExpiresAt, key.GraceEndsAt)
	}
	return Caller{Key: key, secretHash: hash}, nil
}

func (a *App) tokenHolder(ctx context.Context, token string) (Caller, error) {
	identity, err := a.tokens.Verify(ctx, token)
	return Caller{Key: identity.Key, tokenUser: userScope(identity.Key.Tenant, identity.User)}, err
}

// checkStillValid ends a long call whose credential has expired, or been revoked or rotated, since it began.
func (a *App) checkStillValid(ctx context.Context) error {
	switch caller := callerOf(ctx); {
	case caller.ID != "":
		_, err := a.keyHolder(ctx, caller.secretHash)
		return err
	case caller.hasToken() && !now().Before(caller.ExpiresAt):
		return oidc.ErrExpired
	}
	return ctx.Err()
}
