// Package client is the Go client of a Carryover server.
//
// A Client has a method for every RPC. It sends the key, gives each write a
// request id, retries what is safe to retry, and returns errors that match the
// classes in package memory under errors.Is. errors.As finds a [memory.Error]
// in them, with the server's reason and details.
package client

import (
	"context"
	"crypto/tls"
	"fmt"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"

	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// Client calls one server with one key. It is safe for concurrent use.
type Client struct {
	pb.EpisodicServiceClient
	pb.ConversationServiceClient
	pb.ResumeServiceClient
	pb.TaskServiceClient
	pb.ApprovalServiceClient
	pb.EffectServiceClient
	pb.SemanticServiceClient
	pb.WorkingServiceClient
	pb.RecallServiceClient
	pb.SummarizerServiceClient
	pb.AdminServiceClient
	pb.SessionServiceClient
	pb.AccessServiceClient
	pb.ErasureServiceClient
	pb.ArchiveServiceClient
	pb.ImportServiceClient
	pb.DocumentServiceClient
	pb.CheckpointServiceClient

	conn *grpc.ClientConn
}

// Option configures a Client.
type Option func(*options)

type options struct {
	transport credentials.TransportCredentials
	dial      []grpc.DialOption
}

// WithTLS connects over TLS. A nil config trusts the system's roots.
func WithTLS(config *tls.Config) Option {
	return func(o *options) { o.transport = credentials.NewTLS(config) }
}

// WithDialOptions passes options on to gRPC, such as a tracing handler.
func WithDialOptions(dial ...grpc.DialOption) Option {
	return func(o *options) { o.dial = append(o.dial, dial...) }
}

// New returns a client of the server whose gRPC address is addr. It connects on
// first use, in plain text unless given WithTLS.
func New(addr, key string, opts ...Option) (*Client, error) {
	o := options{transport: insecure.NewCredentials()}
	for _, opt := range opts {
		opt(&o)
	}
	conn, err := grpc.NewClient(addr, append([]grpc.DialOption{
		grpc.WithTransportCredentials(o.transport),
		// gRPC's own pauses grow to two minutes, during which calls fail although the server is back.
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: 100 * time.Millisecond, Multiplier: 1.6, Jitter: 0.2, MaxDelay: 500 * time.Millisecond},
			MinConnectTimeout: 20 * time.Second,
		}),
		// Without pings, a watch would never notice a peer that has vanished.
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 30 * time.Second}),
		grpc.WithChainUnaryInterceptor(classifyErrors, sendKey(key), retry),
		grpc.WithChainStreamInterceptor(classifyStreamErrors, sendStreamKey(key)),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(2 * memory.MaxRequestBytes)),
	}, o.dial...)...)
	if err != nil {
		return nil, fmt.Errorf("carryover client for %q: %w", addr, err)
	}
	return &Client{
		EpisodicServiceClient:     pb.NewEpisodicServiceClient(conn),
		ConversationServiceClient: pb.NewConversationServiceClient(conn),
		ResumeServiceClient:       pb.NewResumeServiceClient(conn),
		TaskServiceClient:         pb.NewTaskServiceClient(conn),
		ApprovalServiceClient:     pb.NewApprovalServiceClient(conn),
		EffectServiceClient:       pb.NewEffectServiceClient(conn),
		SemanticServiceClient:     pb.NewSemanticServiceClient(conn),
		WorkingServiceClient:      pb.NewWorkingServiceClient(conn),
		RecallServiceClient:       pb.NewRecallServiceClient(conn),
		SummarizerServiceClient:   pb.NewSummarizerServiceClient(conn),
		AdminServiceClient:        pb.NewAdminServiceClient(conn),
		SessionServiceClient:      pb.NewSessionServiceClient(conn),
		AccessServiceClient:       pb.NewAccessServiceClient(conn),
		ErasureServiceClient:      pb.NewErasureServiceClient(conn),
		ArchiveServiceClient:      pb.NewArchiveServiceClient(conn),
		ImportServiceClient:       pb.NewImportServiceClient(conn),
		DocumentServiceClient:     pb.NewDocumentServiceClient(conn),
		CheckpointServiceClient:   pb.NewCheckpointServiceClient(conn),
		conn:                      conn,
	}, nil
}

// Close ends the connection and any calls in progress.
func (c *Client) Close() error { return c.conn.Close() }

func sendKey(key string) grpc.UnaryClientInterceptor {
	return func(ctx context.Context, method string, req, reply any, cc *grpc.ClientConn, invoke grpc.UnaryInvoker, opts ...grpc.CallOption) error {
		return invoke(withKey(ctx, key), method, req, reply, cc, opts...)
	}
}

func sendStreamKey(key string) grpc.StreamClientInterceptor {
	return func(ctx context.Context, desc *grpc.StreamDesc, cc *grpc.ClientConn, method string, open grpc.Streamer, opts ...grpc.CallOption) (grpc.ClientStream, error) {
		return open(withKey(ctx, key), desc, cc, method, opts...)
	}
}

func withKey(ctx context.Context, key string) context.Context {
	return metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+key)
}
