package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"google.golang.org/grpc"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/server"
)

const (
	defaultTimeout = 30 * time.Second
	// waitTimeout is the default for calls that wait for background work.
	waitTimeout = 10 * time.Minute
)

// connection is how a client command reaches its server.
type connection struct {
	addr   string
	key    string
	tls    bool
	caFile string
	// certFile and keyFile are the client's own, for a server that asks for a certificate.
	certFile, keyFile string
	timeout           time.Duration // zero until set
	// keyOrigin says where the key came from, for errors.
	keyOrigin string
}

func (c *connection) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&c.addr, "grpc-addr", server.DefaultGRPCAddr, "the server's gRPC `address`")
	flags.StringVar(&c.key, "api-key", "", "the `key` to send (default: the operator's)")
	c.addTransportFlags(flags)
}

func (c *connection) addTransportFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&c.tls, "tls", false, "connect over TLS")
	flags.StringVar(&c.caFile, "tls-ca", "", "trust the certificates in this PEM `file`; implies --tls")
	flags.StringVar(&c.certFile, "tls-client-cert", "", "show the server the certificate in this PEM `file`; implies --tls")
	flags.StringVar(&c.keyFile, "tls-client-key", "", "its private key `file` (default: the same file)")
	flags.Var(into(&c.timeout, "duration", parsePositiveDuration), "timeout", "the limit on each call (default 30s, or 10m for one that waits)")
}

func parsePositiveDuration(text string) (time.Duration, error) {
	if d, err := time.ParseDuration(text); err == nil && d > 0 {
		return d, nil
	}
	return 0, errors.New("want a duration such as 90s, 15m or 24h")
}

// expectWait lengthens the default timeout.
func (c *connection) expectWait() { c.timeout = cmp.Or(c.timeout, waitTimeout) }

func (c *connection) usesTLS() bool {
	return c.tls || c.caFile != "" || c.certFile != "" || c.keyFile != ""
}

// calling turns a function of a client into a command's RunE.
func (a *app) calling(run func(ctx context.Context, c *client.Client, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		c, err := a.conn.dial()
		if err != nil {
			return err
		}
		defer c.Close()
		return a.conn.explain(run(cmd.Context(), c, args))
	}
}

func (c *connection) dial() (*client.Client, error) {
	host, err := resolveListenAddr("grpc-addr", &c.addr)
	if err != nil {
		return nil, err
	}
	if err := c.findKey(host); err != nil {
		return nil, err
	}
	options := []client.Option{client.WithDialOptions(grpc.WithDisableServiceConfig(), grpc.WithChainUnaryInterceptor(c.limitCall))}
	if c.usesTLS() {
		config, err := c.tlsConfig()
		if err != nil {
			return nil, err
		}
		options = append(options, client.WithTLS(config))
	}
	return client.New(c.addr, c.key, options...)
}

// resolveListenAddr makes an address fit to dial, and returns its host. One variable
// serves both sides, and a server on every interface is on loopback too.
func resolveListenAddr(flag string, addr *string) (string, error) {
	host, port, err := net.SplitHostPort(*addr)
	if err != nil || strings.Contains(*addr, "/") {
		return "", usagef("--%s or %s must be HOST:PORT with no scheme, such as %s", flag, variableName(flag), server.DefaultGRPCAddr)
	}
	if ip, _ := netip.ParseAddr(host); host == "" || ip.IsUnspecified() {
		host = "127.0.0.1"
		*addr = net.JoinHostPort(host, port)
	}
	return host, nil
}

func (c *connection) findKey(host string) error {
	ip, _ := netip.ParseAddr(host)
	switch {
	case c.key != "":
		c.keyOrigin = cmp.Or(c.keyOrigin, "--api-key or CARRYOVER_API_KEY")
	case os.Getenv(adminKeyVariable) != "":
		c.key, c.keyOrigin = os.Getenv(adminKeyVariable), adminKeyVariable
	case !ip.IsLoopback() && !strings.EqualFold(host, "localhost"):
		return fmt.Errorf("no key for %s: the operator's key file is only sent to a loopback address\nSet CARRYOVER_API_KEY to a key of that server", c.addr)
	default:
		var err error
		if c.key, c.keyOrigin, err = findAdminKey(); err != nil {
			return err
		}
	}
	c.key = strings.TrimSpace(c.key)
	if strings.ContainsFunc(c.key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return fmt.Errorf("the key from %s has spaces or characters that no key has; check that it was copied whole and alone", c.keyOrigin)
	}
	return nil
}

func (c *connection) tlsConfig() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if c.keyFile != "" && c.certFile == "" {
		return nil, usagef("--tls-client-key needs --tls-client-cert")
	}
	if c.certFile != "" {
		certificate, err := tls.LoadX509KeyPair(c.certFile, cmp.Or(c.keyFile, c.certFile))
		if err != nil {
			return nil, fmt.Errorf("loading --tls-client-cert and --tls-client-key: %w", err)
		}
		// Go would hold back a certificate from an authority that the server does not list, and the refusal would then mislead.
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &certificate, nil }
	}
	if c.caFile == "" {
		return config, nil
	}
	pem, err := os.ReadFile(c.caFile)
	if err != nil {
		return nil, fmt.Errorf("--tls-ca: %w", err)
	}
	config.RootCAs = x509.NewCertPool()
	if !config.RootCAs.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("--tls-ca: %s holds no PEM certificate", c.caFile)
	}
	return config, nil
}

func (c *connection) limitCall(ctx context.Context, method string, req, reply any, cc *grpc.ClientConn, invoke grpc.UnaryInvoker, opts ...grpc.CallOption) error {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(c.timeout, defaultTimeout))
	defer cancel()
	return invoke(ctx, method, req, reply, cc, opts...)
}
