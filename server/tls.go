package server

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"strings"
	"sync"
)

// tlsFiles is a server's certificate and its clients' authorities, read again whenever their files change.
type tlsFiles struct {
	config Config

	mu      sync.Mutex
	current *tls.Config
	stamps  string // of the files, when they were last loaded
	refused string // the same, when they last could not be
}

// openTLS returns nil for plain text.
func openTLS(config Config) (files *tlsFiles, err error) {
	if config.TLSCertFile == "" {
		return nil, nil
	}
	files = &tlsFiles{config: config}
	files.stamps = files.stamp()
	files.current, err = files.load()
	return files, err
}

// offering returns the configuration of a listener that speaks the given protocols.
func (f *tlsFiles) offering(protocols ...string) *tls.Config {
	return &tls.Config{MinVersion: tls.VersionTLS12, NextProtos: protocols, GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
		config := f.latest().Clone()
		config.NextProtos = protocols
		return config, nil
	}}
}

// latest keeps what it has while the files are unusable, as they are for a moment when one is renewed before the other.
func (f *tlsFiles) latest() *tls.Config {
	f.mu.Lock()
	defer f.mu.Unlock()
	stamps := f.stamp()
	if stamps == f.stamps {
		return f.current
	}
	switch renewed, err := f.load(); {
	case err == nil:
		f.current, f.stamps = renewed, stamps
		f.config.Logger.Info("loaded renewed TLS files", "expires", renewed.Certificates[0].Leaf.NotAfter)
	case stamps != f.refused: // they are tried again all the same, since a change of owner leaves no stamp
		f.refused = stamps
		f.config.Logger.Warn("the TLS files have changed and cannot be used, so the earlier ones still serve", "error", err)
	}
	return f.current
}

func (f *tlsFiles) stamp() string {
	var stamps strings.Builder
	for _, path := range []string{f.config.TLSCertFile, f.config.TLSKeyFile, f.config.TLSClientCAFile} {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(&stamps, path, info.Size(), info.Mode(), info.ModTime().UnixNano())
		}
	}
	return stamps.String()
}

func (f *tlsFiles) load() (*tls.Config, error) {
	certificate, err := tls.LoadX509KeyPair(f.config.TLSCertFile, f.config.TLSKeyFile)
	if err != nil {
		return nil, fmt.Errorf("loading --tls-cert and --tls-key: %w", err)
	}
	config := &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}
	if f.config.TLSClientCAFile == "" {
		return config, nil
	}
	authorities, err := os.ReadFile(f.config.TLSClientCAFile)
	if err != nil {
		return nil, fmt.Errorf("loading --tls-client-ca: %w", err)
	}
	config.ClientAuth, config.ClientCAs = tls.RequireAndVerifyClientCert, x509.NewCertPool()
	if !config.ClientCAs.AppendCertsFromPEM(authorities) {
		return nil, fmt.Errorf("--tls-client-ca: %s holds no PEM certificate", f.config.TLSClientCAFile)
	}
	config.SessionTicketsDisabled = true // or a client could resume a session after its authority is withdrawn
	return config, nil
}
