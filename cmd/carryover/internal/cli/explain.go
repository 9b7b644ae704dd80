package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// rpcError is an error that came from a call.
type rpcError interface {
	error
	GRPCStatus() *status.Status
}

// explain adds to a failed call's error a line that says what to do next.
func (c *connection) explain(err error) error {
	call, ok := errors.AsType[rpcError](err)
	if !ok {
		return err
	}
	advice := c.advice(call.GRPCStatus())
	if advice == "" {
		return err
	}
	return fmt.Errorf("%w\n%s", err, advice)
}

func (c *connection) advice(s *status.Status) string {
	switch s.Code() {
	case codes.Unavailable:
		return c.transportAdvice(s.Message())
	case codes.Unauthenticated:
		return fmt.Sprintf("The server at %s does not accept the key from %s. Set CARRYOVER_API_KEY to a key of that server; its admin makes one with 'carryover keys create'.", c.addr, c.keyOrigin)
	case codes.PermissionDenied:
		return fmt.Sprintf("The key from %s may not do this. Use one with the role, user or grant that it needs; an admin sees them with 'carryover keys list'.", c.keyOrigin)
	case codes.NotFound:
		return "Check its spelling, and that this is the user, space, conversation or tenant that it belongs to."
	case codes.Aborted:
		if slices.Contains([]string{"ALREADY_DECIDED", "EFFECT_DONE", "TASK_ENDED"}, reason(s.Err())) {
			return "" // these are final, so no retry helps
		}
		return "It has changed since it was read. Read it again, then retry."
	case codes.DeadlineExceeded:
		return fmt.Sprintf("No answer from %s within %s; a write may still have happened. Check the address, or raise --timeout.", c.addr, cmp.Or(c.timeout, defaultTimeout))
	case codes.Unimplemented:
		return fmt.Sprintf("What listens at %s is not Carryover's gRPC port, or is an older release. Check --grpc-addr.", c.addr)
	case codes.Internal, codes.Unknown:
		if strings.Contains(s.Message(), "invalid UTF-8") {
			return "Arguments must be UTF-8 text. Nothing was sent."
		}
		return "The server's log may say more."
	}
	return ""
}

// reason is the server's stable word for why a call failed, if it gave one.
func reason(err error) string {
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok {
			return info.GetReason()
		}
	}
	return ""
}

// transportAdvice reads the message, since gRPC keeps nothing else of a failed dial.
func (c *connection) transportAdvice(message string) string {
	mentions := func(words string) bool { return strings.Contains(message, words) }
	switch {
	case mentions("does not look like a TLS handshake"):
		return fmt.Sprintf("The server at %s does not use TLS. Leave out --tls and --tls-ca, and unset their variables.", c.addr)
	case mentions("remote error: tls:") && c.certFile != "":
		return "The server does not accept the certificate from --tls-client-cert. It must be unexpired, for client use, and signed by an authority in the server's --tls-client-ca."
	case mentions("certificate required"):
		return "The server wants a client certificate. Give --tls-client-cert and --tls-client-key."
	case mentions("x509:"):
		return "The server's certificate is not trusted. Name its authority with --tls-ca, and use a host name that the certificate lists."
	case mentions("Error while dialing"), mentions("resolver"), mentions("dns:"):
		return fmt.Sprintf("No server answers at %s. Start one with 'carryover serve', or set --grpc-addr or CARRYOVER_GRPC_ADDR.", c.addr)
	case mentions("HTTP/1.1"), mentions("frame too large"), mentions("ALPN"):
		return fmt.Sprintf("%s answers HTTP, not gRPC. Give --grpc-addr the server's gRPC address.", c.addr)
	case !c.usesTLS() && (mentions("server preface") || mentions("connection reset") || mentions("broken pipe")):
		return fmt.Sprintf("The server at %s hung up, as one that uses TLS does. Try --tls, or --tls-ca FILE for a private authority.", c.addr)
	case mentions("server preface") || mentions("connection reset") || mentions("broken pipe"):
		return fmt.Sprintf("The server at %s hung up, as one that does not accept a client's certificate does. Check --tls-client-cert, and see the server's log.", c.addr)
	}
	return "Try again shortly. If it lasts, see the server's log."
}
