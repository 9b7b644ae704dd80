// Package certtest issues certificates for tests.
package certtest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Year is a lifetime that draws no warning.
const Year = 365 * 24 * time.Hour

// Pair is a certificate and its key, in memory and in PEM files.
type Pair struct {
	tls.Certificate
	CertFile, KeyFile string
}

// NewAuthority returns a pair that can issue others.
func NewAuthority(tb testing.TB) Pair {
	tb.Helper()
	return issue(tb, &x509.Certificate{IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign}, nil, Year)
}

// Issue returns a pair for a client, or a server at 127.0.0.1. It was issued a year ago, and has so long left.
func (p Pair) Issue(tb testing.TB, left time.Duration) Pair {
	tb.Helper()
	return issue(tb, &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}, &p, left)
}

// Pool trusts this certificate alone.
func (p Pair) Pool() *x509.CertPool {
	pool := x509.NewCertPool()
	pool.AddCert(p.Leaf)
	return pool
}

func issue(tb testing.TB, template *x509.Certificate, issuer *Pair, left time.Duration) Pair {
	tb.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(tb, err)
	template.Subject, template.NotBefore, template.NotAfter = pkix.Name{CommonName: rand.Text()}, time.Now().Add(-Year), time.Now().Add(left)
	parent, signer := template, any(key)
	if issuer != nil {
		parent, signer = issuer.Leaf, issuer.PrivateKey
	}
	certDER, err := x509.CreateCertificate(rand.Reader, template, parent, &key.PublicKey, signer)
	require.NoError(tb, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(tb, err)

	dir := tb.TempDir()
	pair := Pair{CertFile: filepath.Join(dir, "cert.pem"), KeyFile: filepath.Join(dir, "key.pem")}
	require.NoError(tb, os.WriteFile(pair.CertFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certDER}), 0o600))
	require.NoError(tb, os.WriteFile(pair.KeyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}), 0o600))
	pair.Certificate, err = tls.LoadX509KeyPair(pair.CertFile, pair.KeyFile)
	require.NoError(tb, err)
	return pair
}
