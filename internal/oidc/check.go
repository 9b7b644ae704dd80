package oidc

import (
	"context"
	"errors"
)

// CheckIssuer reads an issuer's signing keys once, to see that it can.
func CheckIssuer(ctx context.Context, issuer string) error {
	keys, err := fetchKeys(ctx, issuer)
	if err == nil && len(keys) == 0 {
		return errors.New("the issuer publishes no signing key that can be used")
	}
	return err
}
