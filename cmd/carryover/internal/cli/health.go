package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/carryover-memory/carryover/server"
)

const healthTimeout = 5 * time.Second

func (a *app) health() *cobra.Command {
	var (
		httpAddr, monitorAddr string
		live                  bool
	)
	cmd := &cobra.Command{
		Use: "health", Short: "Exit with 0 if a server or a worker is ready", Args: cobra.NoArgs,
		Long: `Ask /readyz, as a container's health check would with curl. It needs no key.

With --monitor-addr it asks there, which suits a worker and needs no certificates.`,
		Example: `  carryover health
  carryover health --monitor-addr 127.0.0.1:7413 --live`,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			target, transport := url.URL{Scheme: "http", Host: monitorAddr, Path: "/readyz"}, &http.Transport{DisableKeepAlives: true}
			if live {
				target.Path = "/healthz"
			}
			flag := "monitor-addr"
			if monitorAddr == "" {
				flag, target.Host = "http-addr", httpAddr
			}
			if _, err := resolveListenAddr(flag, &target.Host); err != nil {
				return err
			}
			if monitorAddr == "" && a.conn.usesTLS() {
				target.Scheme = "https"
				if transport.TLSClientConfig, err = a.conn.tlsConfig(); err != nil {
					return err
				}
			}
			answer, err := askHealth(cmd.Context(), &http.Client{Transport: transport, Timeout: cmp.Or(a.conn.timeout, healthTimeout)}, target)
			if err == nil {
				a.out.Linef("%s", answer)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&httpAddr, "http-addr", server.DefaultHTTPAddr, "the server's HTTP `address`")
	flags.StringVar(&monitorAddr, "monitor-addr", "", "the `address` of a monitor listener, to ask instead")
	flags.BoolVar(&live, "live", false, "ask /healthz: whether the process answers at all")
	a.conn.addTransportFlags(flags)
	flags.Lookup("timeout").Usage = "how long to wait (default 5s)"
	// A typed --http-addr wins over CARRYOVER_MONITOR_ADDR. The two variables may both be set, as they are for the server.
	must(flags.SetAnnotation("monitor-addr", annotationRivals, []string{"http-addr"}))
	return cmd
}

func askHealth(ctx context.Context, client *http.Client, target url.URL) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, 200))
	answer := strings.TrimSpace(string(body))
	switch {
	case err != nil || response.StatusCode == http.StatusOK:
		return answer, err
	case response.StatusCode == http.StatusServiceUnavailable:
		return "", errors.New(answer)
	}
	return "", fmt.Errorf("%s answers %s: %s", &target, response.Status, answer)
}
