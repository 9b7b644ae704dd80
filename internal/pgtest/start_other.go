//go:build !unix

package pgtest

import (
	"errors"
	"net/url"
)

func start(string) (url.URL, error) {
	return url.URL{}, errors.New("a throwaway PostgreSQL needs a Unix system: set " + urlVariable)
}

func startPooler(url.URL) (url.URL, error) { return url.URL{}, errNoPooler }
