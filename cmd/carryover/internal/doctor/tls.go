package doctor

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"os"
	"slices"
	"time"

	"github.com/carryover-memory/carryover/server"
)

const renewalNotice = 14 * 24 * time.Hour

func checkTLS(config server.Config, now time.Time) (findings []Finding) {
	if config.TLSCertFile != "" && config.TLSKeyFile != "" {
		findings = append(findings, checkCertificate(config.TLSCertFile, config.TLSKeyFile, now))
	}
	if config.TLSClientCAFile != "" {
		findings = append(findings, checkAuthorities(config.TLSClientCAFile, now))
	}
	return findings
}

func checkCertificate(certFile, keyFile string, now time.Time) Finding {
	const check = "certificate"
	pair, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err != nil {
		return Fail(check, err.Error(), "Give --tls-cert a PEM certificate, and --tls-key the key that belongs to it.")
	}
	switch dates := checkDates(check, pair.Leaf, now); {
	case dates.Status != OK:
		return dates
	case len(pair.Leaf.DNSNames)+len(pair.Leaf.IPAddresses) == 0:
		return Warn(check, "it lists no host, and clients do not look at its common name", "Have it issued with a subjectAltName.")
	case othersMay(keyFile, read):
		return Warn(check, "other users can read "+keyFile, "Run: chmod o-rwx "+keyFile)
	default:
		return dates
	}
}

// checkAuthorities goes by the one that lasts longest, since an old one may stay beside its successor.
func checkAuthorities(path string, now time.Time) Finding {
	const (
		check  = "client authority"
		remedy = "Give --tls-client-ca the PEM certificate of the authority that signs the clients'."
	)
	text, err := os.ReadFile(path)
	if err != nil {
		return Fail(check, err.Error(), remedy)
	}
	var authorities []*x509.Certificate
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if authority, err := x509.ParseCertificate(block.Bytes); err == nil {
			authorities = append(authorities, authority)
		}
	}
	if len(authorities) == 0 {
		return Fail(check, path+" holds no PEM certificate", remedy)
	}
	return checkDates(check, slices.MaxFunc(authorities, func(a, b *x509.Certificate) int { return a.NotAfter.Compare(b.NotAfter) }), now)
}

func checkDates(check string, certificate *x509.Certificate, now time.Time) Finding {
	const remedy = "Renew it. The server reads the new files by itself."
	from, until := certificate.NotBefore, certificate.NotAfter
	// One that is made to be short-lived is always near its end.
	switch notice := min(renewalNotice, until.Sub(from)/5); {
	case now.Before(from):
		return Fail(check, "not valid before "+from.Format(time.RFC3339), "Check this machine's clock.")
	case now.After(until):
		return Fail(check, "expired at "+until.Format(time.RFC3339), remedy)
	case until.Sub(now) < notice:
		return Warn(check, "expires at "+until.Format(time.RFC3339), remedy)
	}
	return Good(check, "valid until %s", until.Format(time.DateOnly))
}
