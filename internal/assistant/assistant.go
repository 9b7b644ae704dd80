// Package assistant gives an assistant memory with no code, as MCP tools over stdio or HTTP.
// It is a client of the gRPC services, so all that it does passes their interceptors and the write policy.
package assistant

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"google.golang.org/grpc/metadata"

	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// Conversation holds the tasks that assistants save. MCP has no sessions, so they all share it.
const Conversation = "assistant"

// AsAgentHeader is the metadata by which a call asks for no more than an agent's rights, whatever its key.
const AsAgentHeader = "carryover-as-agent"

// AsAgent returns a context whose calls have that metadata.
func AsAgent(ctx context.Context) context.Context {
	return metadata.AppendToOutgoingContext(ctx, AsAgentHeader, "true")
}

// Services is what the tools call.
type Services interface {
	pb.RecallServiceClient
	pb.SemanticServiceClient
	pb.TaskServiceClient
}

// Owner returns the user under whom a person's memory of a project is kept. A project is a user
// of its own, because within one user a fact of one project would supersede another's.
func Owner(user, project string) (string, error) {
	owner := user
	if project != "" {
		owner += "/" + project
	}
	switch {
	case user == "":
		return "", errors.New("the user is empty")
	case len(owner) > memory.MaxIDBytes:
		return "", fmt.Errorf("the user and the project have %d bytes together, and the limit is %d", len(owner), memory.MaxIDBytes)
	case !utf8.ValidString(owner) || strings.ContainsFunc(owner, unicode.IsControl):
		return "", errors.New("the user and the project must be UTF-8 text with no control characters")
	}
	return owner, nil
}

// ServeStdio serves the tools for one user until stdin or ctx ends.
func ServeStdio(ctx context.Context, services Services, user string) error {
	return newServer(services).Run(withUser(ctx, user), &mcp.StdioTransport{})
}

type userKey struct{}

func withUser(ctx context.Context, user string) context.Context {
	return context.WithValue(ctx, userKey{}, user)
}

func userOf(ctx context.Context) string {
	user, _ := ctx.Value(userKey{}).(string)
	return user
}
